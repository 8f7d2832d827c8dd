#include "wirebatch/wirebatch.hpp"

#include <climits>
#include <cmath>
#include <stdexcept>

#include "support/catch.hpp"

using namespace wirebatch;

TEST_CASE("the library routes through vias and counts from 1") {
  Board board(1, 3, 2);
  board.block({1, 2, 1});
  board.set_costs(7, 0);
  board.add_net("a", {{1, 1, 1}, {1, 3, 1}});
  const Result result = board.route();
  CHECK(result.status == Status::routed);
  CHECK(result.figures.cost == 16);
  CHECK(result.wires.at(0).reason.empty());
  CHECK(result.wires.at(0).paths.at(0) ==
        std::vector<Position>{{1, 1, 1}, {1, 1, 2}, {1, 2, 2}, {1, 3, 2}, {1, 3, 1}});
}

TEST_CASE("the library says why a net failed and a copy of a board is its own") {
  Board open(3, 3);
  open.add_net("a", {{1, 1}, {1, 3}});
  Board walled = open;
  walled.block({3, 2}, {1, 2});
  CHECK(open.route().status == Status::routed);
  CHECK(walled.route().status == Status::unreachable);
  CHECK(walled.route().wires.at(0).reason == "walled_off");
}

TEST_CASE("the library lets independent nets share cells") {
  Board board(1, 3, 1, Mode::independent);
  CHECK(board.route().wires.empty());
  board.add_net("a", {{1, 1}, {1, 3}});
  board.add_net("b", {{1, 1}, {1, 2}});
  CHECK(board.route().figures.length == 3);
}

TEST_CASE("the library refuses bad arguments and leaves the board as it was") {
  CHECK_THROWS_AS(Board(0, 1), std::invalid_argument);
  CHECK_THROWS_AS(Board(1, 1, 65), std::invalid_argument);
  CHECK_THROWS_AS(Board(INT_MAX, INT_MAX, 64), std::invalid_argument);

  Board board(3, 3, 2);
  board.add_net("a", {{1, 1}, {1, 3}});
  CHECK_THROWS_AS(board.block({0, 1}), std::invalid_argument);
  CHECK_THROWS_AS(board.block({1, 1, 3}), std::invalid_argument);
  CHECK_THROWS_AS(board.block({1, 1, 1}, {2, 2, 2}), std::invalid_argument);
  CHECK_THROWS_AS(board.add_net("a", {{3, 1}, {3, 3}}), std::invalid_argument);
  CHECK_THROWS_AS(board.add_net("b", {{3, 1}}), std::invalid_argument);
  CHECK_THROWS_WITH(board.add_net("b", {{3, 1}, {1, 1, 2}}), "nets 'a' and 'b' both have a pin on [1, 1, 2]");
  CHECK_THROWS_AS(board.set_costs(1, -1), std::invalid_argument);
  CHECK_THROWS_AS(board.route({NAN}), std::invalid_argument);

  board.add_net("b", {{3, 1}, {3, 3}});
  CHECK(board.route().figures.cost == 4);
}

TEST_CASE("the library gives what is proved") {
  Board board(3, 3);
  board.add_net("a", {{1, 2}, {3, 2}});
  CHECK(board.route_with_proofs().optimal == Optimal::cost);
  board.add_net("b", {{2, 1}, {2, 3}});
  const ProvedResult result = board.route_with_proofs();
  CHECK(result.status == Status::unrouted);
  CHECK(result.conflict == std::vector<std::string>{"a", "b"});
  CHECK(result.optimal == Optimal::cost);
  CHECK(result.cost_bound == 4);
}

TEST_CASE("the library's cost regions add up, within their limit") {
  Board board(2, 3);
  board.add_net("a", {{1, 1}, {1, 3}});
  board.add_cost_region({1, 3}, {1, 1}, 1);
  CHECK(board.route().figures.cost == 3);
  CHECK_THROWS_WITH(board.add_cost_region({1, 2}, {2, 2}, 1'000'000),
                    "the regions over [1, 2] would add up to more than 1000000");
  CHECK_THROWS_AS(board.add_cost_region({1, 2}, {1, 2}, -1), std::invalid_argument);
  CHECK(board.route().figures.cost == 3);
  board.add_cost_region({1, 2, 1}, {1, 2, 1}, 2);
  CHECK(board.route().figures.length == 4);
}

// Programs built against release 1 hold these by value.
static_assert(sizeof(Options) == sizeof(double) + sizeof(std::uint64_t));
static_assert(sizeof(Result) == alignof(Figures) + sizeof(Figures) + sizeof(std::vector<Wire>));
