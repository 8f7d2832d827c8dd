#include "grid/least_tree.hpp"

#include "support/boards.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/random_nets.hpp"

using namespace wb;
using namespace wb::test;

TEST_CASE("a lone tree costs the least of all, with any layers and costs") {
  Random random(21);
  int proved = 0;
  for (int round = 0; round < 60; ++round) {
    Board board = round % 2 == 0 ? random_board(random, 3, 4, 1, 25) : random_board(random, 2, 3, 2, 35);
    add_costs(random, board, round % 3 == 0 ? 0 : 3);
    add_nets(random, board, {3 + random.below(3)}, round % 4 != 1);
    const BoardResult result = checked(board);
    if (result.status() != Status::routed) continue;
    const std::int64_t least = least_tree_cost(board, board.nets[0]).value();
    CAPTURE(round);
    CHECK(result.routing.cost_bound.value() <= least);
    if (board.costs.bend == 0) CHECK(result.routing.optimal == Optimal::cost);
    if (result.routing.optimal != Optimal::cost) continue;
    CHECK(result.figures().cost == least);
    ++proved;
  }
  CHECK(proved > 20);
}

TEST_CASE("trees on up to eight pins are proved least, whichever pin is the root") {
  Random random(22);
  for (int round = 0; round < 15; ++round) {
    Board board = random_board(random, 20, 20, 1 + round % 2, 15);
    add_nets(random, board, {4 + round % 5}, true);
    const BoardResult result = checked(board);
    if (result.status() != Status::routed) continue;
    CAPTURE(round);
    CHECK(result.routing.optimal == Optimal::cost);
    random.shuffle(board.nets[0].pins);
    CHECK(checked(board).routing.cost_bound == result.figures().cost);
  }
}

TEST_CASE("a tree that gets no labels or no memory is legal, and claims no more than is true") {
  Random random(23);
  Board board = random_board(random, 30, 30, 1, 20);
  add_nets(random, board, {8}, true);
  const BoardResult best = checked(board);
  REQUIRE(best.routing.optimal == Optimal::cost);
  for (const RouteOptions& options :
       {RouteOptions{.effort = 1e-4}, RouteOptions{.claim_memory = [](std::uint64_t) { return false; }}}) {
    const BoardResult result = checked(board, options);
    CHECK(result.routing.optimal == Optimal::unproved);
    CHECK(result.routing.cost_bound.value() < best.figures().cost);
  }
}
