// The grid check: a good result is broken in each way, and each must be caught.
#include "check/grid_check.hpp"

#include <limits>

#include "support/boards.hpp"
#include "support/catch.hpp"

namespace wb {
namespace {

NetResult routed(const std::string& name, Figures figures, std::vector<Path> paths) {
  return {name, Status::routed, Reason::none, figures, std::move(paths)};
}

std::string faults_of(const Board& board, const Routing& routing) {
  std::string text;
  for (const Fault& fault : check_grid(board, routing))
    text += fault.net.value_or("") + ": " + fault.message + "\n";
  return text;
}

// A tree of three pins, and a wire that passes under it.
struct GoodResult {
  GoodResult() {
    board.costs = {10, 2, {{{0, 0, 1, 2}, 3}, {{1, 1, 3, 4, 0}, 100}}};
    routing.nets = {routed("a", {6, 0, 0, 6 + 3 + 3 + 103, 2, 2}, {{{0, 0}, {0, 4}}, {{0, 2}, {2, 2}}}),
                    routed("b", {6, 1, 0, 6 + 10 + 3 + 3 + 100 + 100, 1, 1},
                           {{{1, 0, 1}, {1, 4, 1}, {1, 4, 0}, {3, 4, 0}}})};
  }

  void require_fault(const std::string& expected) const {
    const std::string faults = faults_of(board, routing);
    INFO(faults);
    REQUIRE(faults.find(expected) != std::string::npos);
  }

  std::vector<Path>& tree() { return routing.nets[0].paths; }
  Path& wire() { return routing.nets[1].paths[0]; }

  Board board = test::drawn_board({"a...a",  //
                                   "b....",  //
                                   "..a..",  //
                                   "#...b"},
                                  2);
  Routing routing;
};

TEST_CASE_METHOD(GoodResult, "the grid check passes a good result however it is written") {
  SECTION("as corners") {}
  SECTION("as cells") {
    Path cells;
    for_each_cell(wire(), [&](const Position& cell) { cells.push_back(cell); });
    wire() = cells;
  }
  SECTION("with branches that share a stretch") { tree()[1] = {{0, 0}, {0, 2}, {2, 2}}; }
  SECTION("with a path that turns back on itself") { tree() = {{{0, 0}, {0, 2}, {2, 2}, {0, 2}, {0, 4}}}; }
  SECTION("with a change of layer inside a through pin") { wire().push_back({3, 4, 1}); }
  CHECK(faults_of(board, routing).empty());
}

TEST_CASE_METHOD(GoodResult, "the grid check catches each illegal wire") {
  SECTION("short") {
    wire() = {{1, 0}, {1, 4}, {3, 4}};
    require_fault("b: the wire shorts with net 'a' at [2, 3, 1]");
  }
  SECTION("another net's pin on a layer that it does not use") {
    wire() = {{1, 0, 1}, {2, 0, 1}, {2, 4, 1}, {3, 4, 1}};
    require_fault("b: the wire shorts with a pin of net 'a' at [3, 3, 2]");
  }
  SECTION("gap") {
    tree()[1][0] = {1, 2};
    require_fault("a: status is routed, but there is a gap between pins [1, 1] and [3, 3]");
  }
  SECTION("loop") {
    tree().push_back({{0, 1}, {1, 1}, {1, 2}});
    require_fault("a: the wire closes a loop");
  }
  SECTION("loop by way of through pins") {
    tree().push_back({{0, 0, 1}, {0, 4, 1}});
    require_fault("a: the wire closes a loop at [1, 5, 2]");
  }
  SECTION("ring that touches nothing") {
    tree().push_back({{2, 0}, {2, 1}, {2, 1, 1}, {2, 0, 1}, {2, 0}});
    require_fault("a: the wire closes a loop");
  }
  SECTION("loose end") {
    tree().push_back({{2, 2}, {3, 2}});
    require_fault("a: the wire has a loose end at [4, 3, 1]");
  }
  SECTION("loose end where a path turns back") {
    tree()[1] = {{0, 2}, {3, 2}, {2, 2}};
    require_fault("a: the wire has a loose end at [4, 3, 1]");
  }
  SECTION("obstacle inside a run") {
    board.layers[1].blocked.set(1, 3);
    require_fault("b: the wire is on an obstacle at [2, 4, 2]");
  }
  SECTION("off the board") {
    wire()[1] = {1, std::numeric_limits<int>::max(), 1};
    require_fault("b: the wire is off the board at [2, 2147483648, 2]");
    wire()[1] = {1, 0, -1};
    require_fault("b: the wire is off the board at [2, 1, 0]");
  }
  SECTION("diagonal or standing move") {
    wire()[1] = {2, 1, 1};
    require_fault("b: [2, 1, 2] to [3, 2, 2] is not a straight move");
    wire()[1] = wire()[0];
    require_fault("is not a straight move");
  }
  SECTION("empty path") {
    tree().emplace_back();
    require_fault("a: a path has no positions");
  }
  SECTION("two pins from the second to the first") {
    std::reverse(wire().begin(), wire().end());
    require_fault("b: the wire is not one path from the first pin to the second");
  }
}

TEST_CASE_METHOD(GoodResult, "the grid check catches each untrue statement") {
  NetResult& net = routing.nets[1];
  SECTION("figures") {
    net.figures = {7, 2, 1, 5, 3, 0};
    for (const char* fault :
         {"length is given as 7, but is 6", "vias is given as 2, but is 1", "bends is given as 1, but is 0",
          "cost is given as 5, but is 222", "connections is given as 3", "connected is given as 0"})
      require_fault(fault);
  }
  SECTION("unrouted though joined") {
    net.status = Status::unrouted;
    require_fault("b: status is unrouted, but all pins are joined");
    require_fault("b: status unrouted does not go with no reason");
  }
  SECTION("a blocked pin that is free") {
    net = {"b", Status::unreachable, Reason::pin_blocked, {.connections = 1}};
    require_fault("b: reason is pin_blocked, but every pin has a free cell");
  }
  SECTION("routed on a blocked pin") {
    board.nets[1].pins = {{3, 0, 0}, {3, 0, 0}};
    net = routed("b", {0, 0, 0, 0, 1, 1}, {});
    require_fault("b: status is routed, but pin [4, 1, 1] is on an obstacle");
  }
  SECTION("nets out of order or missing") {
    std::swap(routing.nets[0], routing.nets[1]);
    require_fault("net 1 is 'b' in the result and 'a' on the board");
    routing.nets.pop_back();
    require_fault("the number of nets is 1 in the result and 2 on the board");
  }
  SECTION("a bound above the cost") {
    routing.cost_bound = 338;
    require_fault("cost_bound is given as 338, but this routing costs 337");
  }
}

TEST_CASE("the grid check counts a bend at a pin but not at a fork") {
  Board board = test::drawn_board({"a.a", "...", "aa."}, 2);
  board.nets[0].pins[3].layer = 1;
  const Routing routing{
      {routed("a", {6, 1, 1, 16, 3, 3}, {{{0, 2}, {0, 0}, {2, 0}}, {{0, 1}, {1, 1}, {1, 1, 1}, {2, 1, 1}}})}};
  CHECK(faults_of(board, routing).empty());
}

TEST_CASE("the grid check lets independent nets cross") {
  Board board = test::drawn_board({".a.", "b.b", ".a."});
  const Routing routing{{routed("a", {2, 0, 0, 2, 1, 1}, {{{0, 1}, {2, 1}}}),
                         routed("b", {2, 0, 0, 2, 1, 1}, {{{1, 0}, {1, 2}}})}};
  CHECK(faults_of(board, routing) == "b: the wire shorts with net 'a' at [2, 2]\n");
  board.mode = Mode::independent;
  CHECK(faults_of(board, routing).empty());
}

}  // namespace
}  // namespace wb
