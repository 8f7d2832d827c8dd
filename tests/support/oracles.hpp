// Slow and plain ways to the right answer, to hold the router to.
#pragma once

#include <optional>

#include "model/board.hpp"

namespace wb::test {

// Dijkstra's least cost between the two pins of a net that has the board to itself.
std::optional<std::int64_t> least_cost(const Board& board, const Net& net);

struct Best {
  int connected = 0;
  int length = 0;
};

// The most connections, then the least length, by trying every way to share the free cells among the nets.
// For a tiny board of one layer with no costs, whose pins are on different cells.
Best best_by_brute_force(const Board& board);

}  // namespace wb::test
