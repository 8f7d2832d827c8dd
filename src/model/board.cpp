#include "model/board.hpp"

#include <fmt/core.h>

namespace wb {

Board empty_board(int rows, int cols, int layers) {
  Board board;
  board.rows = rows;
  board.cols = cols;
  for (int layer = 0; layer < layers; ++layer) board.layers.push_back({"", BitGrid(rows, cols)});
  return board;
}

std::string position_text(const Position& position, int layer_count) {
  if (layer_count == 1 || position.layer == every_layer)
    return fmt::format("[{}, {}]", position.row + 1, position.col + 1);
  return fmt::format("[{}, {}, {}]", position.row + 1, position.col + 1, position.layer + 1);
}

}  // namespace wb
