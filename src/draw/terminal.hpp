// A routed board as text for a terminal.
#pragma once

#include <string>

#include "model/board.hpp"
#include "model/result.hpp"

namespace wb {

struct Terminal {
  int width = 80;  // In characters.
  bool colour = false;
  bool wraps = false;  // Long lists are broken at the width.
};

bool fits(const Board& board, const Terminal& terminal);

// Each net's figures, its path as a list of positions, and why it failed.
std::string list_nets(const Board& board, const BoardResult& result, const Terminal& terminal);

// Each layer, with row and column numbers, then a key. The board must fit, and the result be its own.
std::string draw_text(const Board& board, const BoardResult& result, const Terminal& terminal);

// For a board that is not drawn: its figures and its first failed nets, and the path of a lone net.
std::string list_briefly(const BoardResult& result, const Terminal& terminal);

}  // namespace wb
