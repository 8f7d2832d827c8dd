#include <map>

#include "grid/exact/exact_search.hpp"
#include "grid/exact/sat.hpp"
#include "grid/grid_jobs.hpp"
#include "route/tree_builder.hpp"
#include "support/boards.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/oracles.hpp"
#include "support/random_nets.hpp"

using namespace wb;
using namespace wb::exact;
using namespace wb::test;

namespace {

using Names = std::vector<std::string>;

constexpr std::uint64_t plenty = 100'000'000;
constexpr std::uint64_t little = 50'000;  // Enough for the search to start.

struct ExactOutcome {
  int open = 0;
  int least_open = 0;
  Names conflict;
};

// The exact methods alone, from a board with no wires.
ExactOutcome solved(const Board& board, const ExactBudget& budget) {
  const GridFabric fabric(board);
  const Areas areas(fabric);
  std::vector<Job> jobs;
  std::vector<Wire> wires;
  for (int net = 0; net < std::ssize(board.nets); ++net) {
    for (const Job& job : areas.split(job_for_net(fabric, net))) {
      if (job.terminals.size() < 2) continue;
      jobs.push_back(job);
      wires.push_back({.open = static_cast<int>(job.terminals.size()) - 1});
    }
  }
  const RouteOptions options;
  ExactSearch search(fabric, jobs, options);
  search.improve(wires, budget);

  ExactOutcome outcome{.least_open = search.findings().least_open()};
  for (const int job : search.findings().smallest_conflict())
    outcome.conflict.push_back(board.nets[jobs[job].net].name);
  TreeBuilder builder(fabric, {});
  std::map<Node, int> holders;
  for (int job = 0; job < std::ssize(jobs); ++job) {
    outcome.open += wires[job].open;
    const int claimed = wires[job].open;
    builder.tidy(jobs[job], wires[job]);
    REQUIRE(wires[job].open == claimed);
    for (const Branch& branch : wires[job].branches) {
      for (const Node node : branch) REQUIRE(holders.emplace(node, job).first->second == job);
    }
  }
  return outcome;
}

// With no more than `most_free` cells that are neither blocked nor pins.
Board tiny_board(Random& random, int most_free) {
  while (true) {
    const int layers = 1 + random.below(2) * (1 + random.below(2));
    Board board = random_board(random, layers == 1 ? 4 : 3, 3 + random.below(layers == 1 ? 3 : 2), layers,
                               5 + random.below(20 * layers));
    std::vector<int> pin_counts(2 + random.below(2));
    for (int& count : pin_counts) count = 2 + random.below(2) * random.below(layers == 1 ? 3 : 2);
    add_nets(random, board, pin_counts, true);
    const GridFabric fabric(board);
    int free = 0;
    for (Node node = 0; node < board.cell_count(); ++node) free += fabric.is_wall(node) ? 0 : 1;
    const auto is_blocked = [&](const Position& pin) {
      return pin.layer != every_layer && board.is_blocked(pin);
    };
    const auto has_blocked_pin = [&](const Net& net) { return std::ranges::any_of(net.pins, is_blocked); };
    if (free <= most_free && std::ranges::none_of(board.nets, has_blocked_pin)) return board;
  }
}

Board walled_board(Random& random, int layers) {
  const int side = 6 + random.below(4);
  Board board = random_board(random, side, side, layers, 5 + random.below(20 * layers));
  std::vector<int> pin_counts(2 + random.below(3 * layers));
  for (int& count : pin_counts) count = 2 + random.below(2) * random.below(3);
  add_nets(random, board, pin_counts, true);
  return board;
}

Board with_only(Board board, const Names& names) {
  std::erase_if(board.nets, [&](const Net& net) {
    if (std::ranges::count(names, net.name) > 0) return false;
    for (const Position& pin : net.pins) {
      for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer)
        board.layers[layer].blocked.set(pin.row, pin.col);
    }
    return true;
  });
  return board;
}

}  // namespace

TEST_CASE("on tiny boards the most connections are made and every proof is true") {
  Random random(31);
  int conflicts = 0;
  for (int round = 0; round < 150; ++round) {
    const Board board = tiny_board(random, 9);
    const AllLayouts truth(board);
    const BoardResult result = checked(board, {.effort = 0.02});
    const Routing& routing = result.routing;
    CAPTURE(round);
    CHECK(result.figures().connected == truth.most_connections());
    if (result.status() != Status::routed) CHECK(routing.optimal != Optimal::unproved);
    if (result.status() == Status::unrouted) CHECK_FALSE(routing.conflict.empty());
    if (routing.conflict.empty()) continue;
    ++conflicts;
    CHECK_FALSE(truth.fit(routing.conflict));
    for (const std::string& name : routing.conflict) {
      Names rest = routing.conflict;
      std::erase(rest, name);
      CHECK(truth.fit(rest));
    }
  }
  CHECK(conflicts > 20);
}

TEST_CASE("the solver alone finds and proves the best of tiny boards") {
  Random random(32);
  for (int round = 0; round < 150; ++round) {
    const Board board = tiny_board(random, 9);
    const ExactOutcome outcome = solved(board, {.sweep = little, .local_proofs = 200, .solver = plenty});
    int alone = 0;
    for (const Net& net : board.nets) alone += AllLayouts(with_only(board, {net.name})).most_connections();
    CAPTURE(round);
    CHECK(outcome.open == alone - AllLayouts(board).most_connections());
    CHECK(outcome.least_open == outcome.open);
  }
}

TEST_CASE("a least cost that is claimed for competing nets is the least") {
  Random random(33);
  int claims = 0;
  for (int round = 0; round < 40; ++round) {
    Board board = random_board(random, 3, 4, 1, 15);
    add_nets(random, board, round % 2 == 0 ? std::vector{2, 2, 2} : std::vector{4, 2}, true);
    const BoardResult result = checked(board, {.effort = 0.02});
    if (result.routing.optimal != Optimal::cost) continue;
    ++claims;
    CAPTURE(round);
    CHECK(result.figures().cost == best_by_brute_force(board).length);
  }
  CHECK(claims > 10);
}

TEST_CASE("cuts, crossings and windows prove nothing that the solver refutes") {
  Random random(34);
  int proofs = 0;
  for (int round = 0; round < 80; ++round) {
    const Board board = walled_board(random, 1 + round % 4 / 3);
    const ExactBudget solver{.sweep = little, .local_proofs = 1000, .solver = plenty};
    const ExactOutcome local = solved(board, {.local_proofs = plenty, .windows = round % 2 * plenty});
    if (local.least_open == 0) continue;
    ++proofs;
    CAPTURE(round);
    CHECK(local.least_open <= solved(board, solver).open);
    CHECK(solved(with_only(board, local.conflict), solver).open > 0);
  }
  CHECK(proofs > 20);
}

TEST_CASE("windows alone route crowded boards") {
  Random random(35);
  for (int round = 0; round < 4; ++round) {
    CAPTURE(round);
    const Board board = crowded_routable_board(random, 14, 1 + round % 2);
    CHECK(solved(board, {.local_proofs = little, .windows = 10 * plenty}).open == 0);
  }
}

TEST_CASE("the sweep alone fills a packed board, also with cells to spare") {
  const Board board = drawn_board({"a.b.c",  //
                                   "..d.e",  //
                                   ".....",  //
                                   ".b.c.",  //
                                   ".ade."});
  CHECK(solved(board, {.sweep = plenty, .local_proofs = little}).open == 0);
  CHECK(solved(drawn_board({"a.b.", "..#.", ".a.b"}), {.sweep = plenty, .local_proofs = little}).open == 0);
}

TEST_CASE("nets that must cross are a conflict, however large the board") {
  Board board = empty_board(300, 300, 1);
  board.nets = {{"across", {{150, 0, 0}, {150, 299, 0}}},
                {"aside", {{10, 10, 0}, {10, 20, 0}}},
                {"down", {{0, 150, 0}, {299, 150, 0}}}};
  const ExactOutcome outcome = solved(board, {.local_proofs = plenty});
  CHECK(outcome.least_open == 1);
  CHECK(outcome.conflict == Names{"across", "down"});
}

TEST_CASE("pins in the same order round two obstacles are a conflict, and in mirrored order are not") {
  const auto least_open = [](const std::string& middle) {
    const std::string clear(middle.size(), '.');
    const Board board =
        drawn_board({clear, clear, clear, "....a.........a....", "...###.......###...", middle,
                     "...###.......###...", "....c.........c....", clear, clear, clear});
    return solved(board, {.local_proofs = plenty}).least_open;
  };
  CHECK(least_open("...###b......###b..") == 1);
  CHECK(least_open("...###b.....b###...") == 0);
}

TEST_CASE("a door with fewer cells than nets is a conflict, on any number of layers") {
  Board board = empty_board(120, 120, 2);
  for (int row = 0; row < board.rows; ++row) {
    for (Layer& layer : board.layers) layer.blocked.set(row, 60);
  }
  for (Layer& layer : board.layers) layer.blocked.reset(77, 60);
  for (int net = 0; net < 4; ++net)
    board.nets.push_back({std::to_string(net), {{10 + 20 * net, 20, 0}, {100 - 20 * net, 90, 1}}});
  board.nets.push_back({"near", {{5, 5, 0}, {5, 50, 0}}});
  const BoardResult result = checked(board, {.effort = 0.1});
  CHECK(result.figures().connected == 3);
  CHECK(result.routing.optimal != Optimal::unproved);
  CHECK(result.routing.conflict.size() == 3);
  CHECK(std::ranges::count(result.routing.conflict, "near") == 0);
}

TEST_CASE("a conflict is named in the message, which no longer advises effort") {
  const BoardResult result = checked(drawn_board({"#a#c", "b.b.", "#a#c"}));
  const NetResult& lost = result.routing.nets[result.routing.nets[0].status == Status::routed ? 1 : 0];
  CHECK(lost.reason == Reason::congestion);
  CHECK(lost.diagnosis.message ==
        "no room for 1 connection: these nets cannot all fit: a, b; move a pin, make room or add a layer");
}

TEST_CASE("a board that negotiation finishes asks for no memory, and a refusal leaves only the proofs out") {
  int claims = 0;
  const RouteOptions options{.claim_memory = [&](std::uint64_t) { return ++claims < 0; }};
  CHECK(checked(drawn_board({"a.a", "b.b"}), options).routing.optimal == Optimal::cost);
  CHECK(claims == 0);
  const BoardResult refused = checked(drawn_board({"#a#", "b.b", "#a#"}), options);
  CHECK(refused.figures().connected == 1);
  CHECK(refused.routing.optimal == Optimal::unproved);
  CHECK(refused.routing.conflict.empty());
}

TEST_CASE("the solver stops at a deadline, and then proves nothing") {
  // More pigeons than holes, which would take it years.
  constexpr int holes = 16;
  Sat sat(1);
  std::vector<std::vector<Literal>> sitting(holes);
  for (int pigeon = 0; pigeon <= holes; ++pigeon) {
    std::vector<Literal> choices;
    choices.reserve(holes);
    for (std::vector<Literal>& hole : sitting) choices.push_back(hole.emplace_back(sat.fresh()));
    sat.add(choices);
  }
  for (const std::vector<Literal>& hole : sitting) sat.require_exactly(1, hole, always);
  Allowance endless(~std::uint64_t{0},
                    {.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20)});
  CHECK(sat.solve({}, endless) == Answer::unknown);
  Allowance small(little, {});
  CHECK(sat.solve({}, small) == Answer::unknown);
  CHECK(small.left() == 0);
}

// Hidden, since it takes minutes.
TEST_CASE("1500 crowded boards that are known to be routable are fully routed", "[.planted]") {
  for (int round = 0; round < 1500; ++round) {
    Random random(round);
    CAPTURE(round);
    CHECK(checked(crowded_routable_board(random, 16 + random.below(25), 1 + round % 2)).status() ==
          Status::routed);
  }
}
