// The diagnosis of unreachable nets, held to a plain flood and to trying every smaller set of cells.
#include "grid/unreachable.hpp"

#include <algorithm>
#include <set>

#include "grid/breach_search.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace wb {
namespace {

bool covers(const Position& pin, const Position& cell) {
  return pin.row == cell.row && pin.col == cell.col && (pin.layer == every_layer || pin.layer == cell.layer);
}

// Whether the first net's pins can all be joined on the bare board.
bool is_routable(const Board& board) {
  const std::vector<Position>& pins = board.nets[0].pins;
  std::set<Position> seen;
  std::vector<Position> waiting;
  const auto enter = [&](const Position& cell) {
    if (!board.contains(cell) || board.is_blocked(cell)) return;
    for (std::size_t net = 1; net < board.nets.size() && board.mode == Mode::exclusive; ++net) {
      if (std::ranges::any_of(board.nets[net].pins, [&](const Position& pin) { return covers(pin, cell); }))
        return;
    }
    if (seen.insert(cell).second) waiting.push_back(cell);
  };
  std::set<std::size_t> reached;
  const auto enter_pin = [&](const Position& pin) {
    for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer)
      enter({pin.row, pin.col, layer});
  };
  enter_pin(pins[0]);
  while (!waiting.empty()) {
    const auto [row, col, layer] = waiting.back();
    waiting.pop_back();
    for (const int step : {-1, 1}) {
      enter({row + step, col, layer});
      enter({row, col + step, layer});
      enter({row, col, layer + step});
    }
    for (std::size_t pin = 0; pin < pins.size(); ++pin) {
      if (covers(pins[pin], {row, col, layer}) && reached.insert(pin).second) enter_pin(pins[pin]);
    }
  }
  return reached.size() == pins.size();
}

bool is_routable_without(Board& board, std::size_t removals, int first_cell = 0) {
  if (removals == 0) return is_routable(board);
  for (int cell = first_cell; cell < board.cell_count(); ++cell) {
    BitGrid& blocked = board.layers[cell / (board.rows * board.cols)].blocked;
    const int row = cell / board.cols % board.rows;
    const int col = cell % board.cols;
    if (!blocked.test(row, col)) continue;
    blocked.reset(row, col);
    const bool routable = is_routable_without(board, removals - 1, cell + 1);
    blocked.set(row, col);
    if (routable) return true;
  }
  return false;
}

// With the first `count` nets unreachable.
Routing explained(const Board& board, std::size_t count = 1, const Stop& stop = {}) {
  Routing routing;
  routing.nets.resize(board.nets.size());
  for (std::size_t net = 0; net < count; ++net) routing.nets[net].status = Status::unreachable;
  explain_unreachable(board, routing, stop);
  return routing;
}

Board random_puzzle(Random& random, int pins) {
  Board board = test::random_board(random, 2 + random.below(3), 2 + random.below(3), 1 + random.below(3), 50);
  board.mode = random.below(4) == 0 ? Mode::independent : Mode::exclusive;
  const auto pin = [&] {
    const Position cell = test::random_cell(random, board);
    return random.below(2) == 0 ? cell : Position{cell.row, cell.col, every_layer};
  };
  board.nets = {{"own"}, {"rival"}};
  for (int i = 0; i < pins; ++i) board.nets[0].pins.push_back(pin());
  for (int i = 0; i < 3; ++i) {
    const Position rival = pin();
    if (std::ranges::none_of(board.nets[0].pins,
                             [&](const Position& own) { return covers(own, rival) || covers(rival, own); }))
      board.nets[1].pins.push_back(rival);
  }
  return board;
}

TEST_CASE("removing the cells to clear makes a net routable and for two pins no smaller set does") {
  Random random(6);
  int cleared = 0;
  for (int round = 0; round < 900; ++round) {
    const int pins = round % 3 == 0 ? 3 + random.below(3) : 2;
    Board board = random_puzzle(random, pins);
    if (is_routable(board)) continue;
    const Diagnosis diagnosis = explained(board).nets[0].diagnosis;
    CAPTURE(round, diagnosis.message);
    REQUIRE_FALSE(diagnosis.cut_off.empty());
    REQUIRE_FALSE(diagnosis.open.empty());
    if (diagnosis.clear.empty()) {
      REQUIRE(diagnosis.blocked_by == std::vector<std::string>{"rival"});
      for (Layer& layer : board.layers) layer.blocked = BitGrid(board.rows, board.cols);
      REQUIRE_FALSE(is_routable(board));
      continue;
    }
    if (pins == 2) REQUIRE_FALSE(is_routable_without(board, diagnosis.clear.size() - 1));
    for (const Position& cell : diagnosis.clear) {
      REQUIRE(board.is_blocked(cell));
      board.layers[cell.layer].blocked.reset(cell.row, cell.col);
    }
    REQUIRE(is_routable(board));
    ++cleared;
  }
  CHECK(cleared > 300);
}

TEST_CASE("the flood crosses as few walls as the search that goes cell by cell") {
  Random random(7);
  const Stop stop;
  std::size_t most_walls = 0;
  for (int round = 0; round < 300; ++round) {
    Board board = random_puzzle(random, 2);
    if (round % 2 == 0) {
      board = test::random_board(random, 1 + random.below(6), 60 + random.below(80), 1 + random.below(3), 55);
      board.nets = {{"own", {test::random_cell(random, board), test::random_cell(random, board)}}};
      if (round % 4 == 0) board.nets[0].pins[0].layer = every_layer;
    }
    const std::vector<Position>& pins = board.nets[0].pins;
    BreachSearch by_cells(board, stop);
    BreachSearch by_flood(board, stop, 0);
    by_cells.begin_net(0, 1 << 30);
    by_flood.begin_net(0, 1 << 30);
    CAPTURE(round);
    REQUIRE((by_flood.parting(pins[0], pins[1]) == BreachSearch::Parting::none) == is_routable(board));
    for (const Crossable crossable : {Crossable{true, false}, {false, true}, {true, true}}) {
      const auto fewest = by_cells.breach(pins[0], pins[1], crossable);
      const auto flooded = by_flood.breach(pins[0], pins[1], crossable);
      REQUIRE(flooded.has_value() == fewest.has_value());
      if (!flooded || !fewest) continue;
      REQUIRE(flooded->size() == fewest->size());
      most_walls = std::max(most_walls, flooded->size());
      if (crossable.pins) continue;
      Board cleared = board;
      for (const Position& cell : *flooded) cleared.layers[cell.layer].blocked.reset(cell.row, cell.col);
      REQUIRE(is_routable(cleared));
    }
  }
  CHECK(most_walls > 10);
}

TEST_CASE("a wall across the middle of a huge board is diagnosed where it is thinnest") {
  constexpr int side = 8192;
  Board board = empty_board(side, side, 1);
  for (int along = 0; along < side; ++along) {
    for (int across = 0; across < (along == 1234 ? 2 : 3); ++across)
      board.layers[0].blocked.set(side / 2 + across, along);
  }
  board.nets = {{"across", {{0, 0}, {side - 1, side - 1}}}};
  CHECK(explained(board).nets[0].diagnosis.message ==
        "pin [8192, 8192] is walled off from [1, 1]; clear 2 obstacle cells: [4098, 1235] and [4097, 1235]");
}

TEST_CASE("the diagnosis names the enclosed pin and the thinnest part of its wall") {
  const Diagnosis diagnosis = explained(test::drawn_board({"a##.....",  //
                                                           "###.....",  //
                                                           ".......a"}))
                                  .nets[0]
                                  .diagnosis;
  CHECK(diagnosis.cut_off == std::vector<Position>{{0, 0, every_layer}});
  CHECK(diagnosis.message == "pin [1, 1] is walled off from [3, 8]; clear the obstacle at [2, 1]");
}

TEST_CASE("the cells to clear include a blocked pin's own") {
  Board board = test::drawn_board({"a.#a"});
  board.layers[0].blocked.set(0, 3);
  CHECK(explained(board).nets[0].diagnosis.message ==
        "pin [1, 4] is on an obstacle; clear 2 obstacle cells: [1, 4] and [1, 3]");
}

TEST_CASE("the diagnosis says where other nets' pins make the wall") {
  const Diagnosis only_pins = explained(test::drawn_board({"ab......", "b......a"})).nets[0].diagnosis;
  CHECK(only_pins.clear.empty());
  CHECK(only_pins.blocked_by == std::vector<std::string>{"b"});
  CHECK(explained(test::drawn_board({"ab...b", "#....a"})).nets[0].diagnosis.message ==
        "pin [1, 1] is walled off from [2, 6]; other nets' pins are in the wall: move pin [1, 2] of net 'b', "
        "or clear the obstacle at [2, 1]");
}

TEST_CASE("a thousand hard nets get a bounded diagnosis that says what was left out") {
  Board board = empty_board(256, 256, 1);
  board.mode = Mode::independent;
  for (int row = 0; row < board.rows; ++row) board.layers[0].blocked.set(row, 128);
  board.nets.assign(1000, {"across", {{0, 0}, {255, 255}}});
  const Routing routing = explained(board, 1000);
  CHECK(routing.nets.front().diagnosis.clear.size() == 1);
  CHECK(routing.nets.back().diagnosis.clear.empty());
  CHECK(routing.nets.back().diagnosis.message.find("left out") != std::string::npos);
  CHECK(routing.stopped == Reason::none);
}

TEST_CASE("a thousand nets between two pockets all get their cells to clear") {
  Board board = empty_board(256, 256, 1);
  board.mode = Mode::independent;
  for (const int corner : {0, 255}) {
    const int beside = corner == 0 ? 1 : 254;
    board.layers[0].blocked.set(corner, beside);
    board.layers[0].blocked.set(beside, corner);
  }
  board.nets.assign(1000, {"across", {{0, 0}, {255, 255}}});
  const Routing routing = explained(board, 1000);
  CHECK(std::ranges::all_of(routing.nets,
                            [](const NetResult& net) { return net.diagnosis.clear.size() == 2; }));
}

TEST_CASE("a stopped diagnosis marks the routing as stopped") {
  const std::atomic<bool> interrupted = true;
  const Routing routing = explained(test::drawn_board({"a#a"}), 1, {&interrupted});
  CHECK(routing.stopped == Reason::interrupted);
  CHECK(routing.nets[0].diagnosis.message.find("the run was stopped") != std::string::npos);
}

}  // namespace
}  // namespace wb
