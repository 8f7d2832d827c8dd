#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "grid/route_board.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/oracles.hpp"
#include "support/random_nets.hpp"

using namespace wb;
using namespace wb::test;

TEST_CASE("a two-pin net alone costs what Dijkstra says") {
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    Board board = random_board(random, 1 + random.below(11), 10 + random.below(3), 1 + random.below(3),
                               random.below(40));
    board.mode = Mode::independent;
    add_costs(random, board, 8);
    board.costs.bend =
        board.layer_count() == 1 ? board.costs.bend : std::min(board.costs.bend, 2 * board.costs.via);
    for (int net = 0; net < (round % 2 == 0 ? 2 : 9); ++net) {
      board.nets.push_back({std::to_string(net), {random_cell(random, board), random_cell(random, board)}});
      if (net % 3 < 2) board.nets.back().pins[net % 3].layer = every_layer;
    }
    const BoardResult result = checked(board);
    for (std::size_t net = 0; net < board.nets.size(); ++net) {
      const NetResult& routed = result.routing.nets[net];
      CAPTURE(round, net);
      CHECK((routed.status == Status::unreachable ? -1 : routed.figures.cost) ==
            least_cost(board, board.nets[net]).value_or(-1));
    }
  }
}

TEST_CASE("a tree on three pins is as short as any") {
  Random random(4);
  for (int round = 0; round < 40; ++round) {
    Board board = random_board(random, 3, 5, 1, 25);
    add_nets(random, board, {3}, true);
    const Best best = best_by_brute_force(board);
    const Figures figures = checked(board).figures();
    CAPTURE(round);
    CHECK(figures.connected == best.connected);
    CHECK(figures.length == best.length);
  }
}

TEST_CASE("a tree on three pins meets where the three distances sum to the least") {
  Random random(5);
  int routable = 0;
  for (int round = 0; round < 8; ++round) {
    Board board = random_board(random, 6, 8, 1, 22);
    add_nets(random, board, {3}, true);
    const BoardResult result = checked(board);
    std::int64_t least = 1000;
    for (int cell = 0; cell < board.cell_count(); ++cell) {
      std::int64_t sum = 0;
      for (const Position& pin : board.nets[0].pins)
        sum += least_cost(board, {"", {pin, {cell / board.cols, cell % board.cols}}}).value_or(1000);
      least = std::min(least, sum);
    }
    CAPTURE(round);
    CHECK((result.status() == Status::routed) == (least < 1000));
    if (least == 1000) continue;
    ++routable;
    CHECK(result.figures().cost == least);
    CHECK(result.routing.cost_bound == least);
  }
  CHECK(routable >= 4);
}

TEST_CASE("competing nets on tiny boards get what brute force finds") {
  Random random(6);
  for (int round = 0; round < 30; ++round) {
    Board board = random_board(random, 3, 4, 1, 8);
    add_nets(random, board, round % 2 == 0 ? std::vector{2, 2, 2} : std::vector{3, 2}, true);
    const Best best = best_by_brute_force(board);
    const Figures figures = checked(board).figures();
    CAPTURE(round);
    CHECK(figures.connected == best.connected);
    CHECK(figures.length == best.length);
  }
}

TEST_CASE("any mix of layers and costs and pins gives a legal result") {
  Random random(7);
  for (int round = 0; round < 80; ++round) {
    Board board =
        random_board(random, 6 + random.below(8), 8 + random.below(6), 1 + random.below(3), random.below(30));
    board.mode = round % 3 == 0 ? Mode::independent : Mode::exclusive;
    add_costs(random, board, 30);
    std::vector<int> pin_counts(1 + random.below(9));
    for (int& count : pin_counts) count = 2 + random.below(4);
    add_nets(random, board, pin_counts, false);
    CAPTURE(round);
    const BoardResult result = checked(board, {.effort = 0.004});
    if (result.status() == Status::routed) CHECK(result.routing.cost_bound.value() <= result.figures().cost);
  }
}

TEST_CASE("crowded boards that are known to be routable are fully routed") {
  Random random(8);
  for (int round = 0; round < 8; ++round) {
    CAPTURE(round);
    CHECK(checked(crowded_routable_board(random, 16 + random.below(25), 1 + round % 2)).status() ==
          Status::routed);
  }
}

TEST_CASE("an overfull board keeps the larger of two crossing bundles") {
  std::vector<std::string> picture(12, std::string(12, '.'));
  for (int index = 0; index < 6; ++index) {
    picture[1 + 2 * index - index / 5][0] = picture[1 + 2 * index - index / 5][11] =
        static_cast<char>('a' + index);
  }
  for (int index = 0; index < 5; ++index)
    picture[0][1 + 2 * index] = picture[11][1 + 2 * index] = static_cast<char>('A' + index);
  const BoardResult result = checked(drawn_board(picture), {.effort = 0.1});
  CHECK(result.figures().connected == 6);
  CHECK(result.figures().length == 6L * 11);
}

TEST_CASE("a net with hundreds of pins is one tree") {
  Random random(9);
  Board board = empty_board(60, 60, 1);
  add_nets(random, board, {300}, true);
  const BoardResult result = checked(board, {.effort = 0.1});
  CHECK(result.status() == Status::routed);
  CHECK(result.figures().cost < 2 * result.routing.cost_bound.value());
}

TEST_CASE("four pins get a tree with forks") {
  CHECK(checked(drawn_board({"..a..", ".....", "a...a", ".....", "..a.."})).figures().length == 8);
}

TEST_CASE("a net that loses its room is unrouted and names its rival") {
  const BoardResult result = checked(drawn_board({"#a#", "b.b", "#a#"}), {.effort = 0.1});
  const NetResult& lost = result.routing.nets[result.routing.nets[0].status == Status::routed ? 1 : 0];
  CHECK(result.figures().connected == 1);
  CHECK(lost.status == Status::unrouted);
  CHECK(lost.reason == Reason::congestion);
  CHECK(lost.diagnosis.blocked_by == std::vector<std::string>{lost.name == "a" ? "b" : "a"});
  CHECK(lost.diagnosis.contested == std::vector<Position>{{1, 1, 0}});
  CHECK(lost.diagnosis.open.size() == 1);
}

TEST_CASE("of two nets that cannot both be routed the cheaper is kept with any seed") {
  const Board board = drawn_board({".a...", "b...b", ".a..."});
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    CHECK(checked(board, {.seed = seed}).figures().cost == 2);
  }
}

TEST_CASE("a second layer lets two nets cross with no via between through pins") {
  const BoardResult result = checked(drawn_board({"#a#", "b.b", "#a#"}, 2));
  CHECK(result.figures().cost == 4);
  CHECK(result.routing.cost_bound == 4);
}

TEST_CASE("a net walled off by pins is unreachable and still joins what it can") {
  const BoardResult result = checked(drawn_board({"a.ab.", "...ba"}));
  CHECK(result.routing.nets[0].reason == Reason::walled_off);
  CHECK(result.routing.nets[0].figures.connected == 1);
  CHECK_FALSE(result.routing.cost_bound.has_value());
}

TEST_CASE("the seed varies the result and the same seed repeats it") {
  Random random(10);
  const Board board = crowded_routable_board(random, 16, 2);
  const auto paths = [&](std::uint64_t seed) {
    std::vector<std::vector<Path>> all;
    for (const NetResult& net : route_board(board, {.effort = 0.05, .seed = seed}).nets)
      all.push_back(net.paths);
    return all;
  };
  CHECK(paths(1) == paths(1));
  CHECK(paths(1) != paths(2));
}

TEST_CASE("a board that is stopped is never called unreachable") {
  const std::atomic<bool> interrupted = true;
  Board board = drawn_board({"a..a", "b..b"}, 2);
  board.mode = GENERATE(Mode::exclusive, Mode::independent);
  const BoardResult result = checked(board, {.stop = {&interrupted}});
  CHECK(result.routing.stopped == Reason::interrupted);
  CHECK(result.routing.nets[0].reason == Reason::interrupted);
}

TEST_CASE("competing nets get the same wires on any number of threads") {
  Random random(11);
  const Board board = crowded_routable_board(random, 50, 2);
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 8);
  const auto paths = [&](int threads) {
    std::vector<std::vector<Path>> all;
    tbb::task_arena(threads).execute([&] {
      for (const NetResult& net : checked(board, {.effort = 0.2}).routing.nets) all.push_back(net.paths);
    });
    return all;
  };
  const auto alone = paths(1);
  CHECK(paths(2) == alone);
  CHECK(paths(8) == alone);
}

TEST_CASE("more effort never gives fewer connections or a higher cost") {
  Random random(12);
  for (int round = 0; round < 4; ++round) {
    Board board = random_board(random, 10, 12, 1 + round % 2, 5);
    add_nets(random, board, std::vector(6 + 3 * (round % 2), 2 + round / 2), true);
    std::pair<std::int64_t, std::int64_t> last{1, 0};
    for (const double effort : {0.07, 0.1, 0.2}) {
      const Figures figures = checked(board, {.effort = effort}).figures();
      const std::pair<std::int64_t, std::int64_t> now{-figures.connected, figures.cost};
      CAPTURE(round, effort);
      CHECK(now <= last);
      last = now;
    }
  }
}

TEST_CASE("competing nets turn in vias where a bend is dear") {
  Random random(13);
  for (const int bend : {10, 400, 1'000'000}) {
    Board board = random_board(random, 6, 6, 2, 0);
    board.costs.via = 1;
    board.costs.bend = bend;
    board.nets = {
        {"a", {{4, 0, 0}, {4, 2, 0}}}, {"b", {{0, 2, 0}, {2, 4, 0}}}, {"c", {{5, 1, 0}, {2, 0, 0}}}};
    CAPTURE(bend);
    CHECK(checked(board).figures().cost == 14);
  }
}
