// Small boards for tests, drawn or random.
#pragma once

#include <string>
#include <vector>

#include "model/board.hpp"
#include "model/random.hpp"

namespace wb::test {

// `#` is an obstacle. Each letter is a through pin of the net with that name; nets are in letter order.
Board drawn_board(const std::vector<std::string>& picture, int layers = 1);

// A board with no nets, and about `blocked_percent` of its cells blocked.
Board random_board(Random& random, int rows, int cols, int layers, int blocked_percent);

Position random_cell(Random& random, const Board& board);

}  // namespace wb::test
