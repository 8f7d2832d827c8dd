#include "support/boards.hpp"

#include <map>

namespace wb::test {

Board drawn_board(const std::vector<std::string>& picture, int layers) {
  Board board = empty_board(static_cast<int>(picture.size()), static_cast<int>(picture[0].size()), layers);
  std::map<char, std::vector<Position>> pins;
  for (int row = 0; row < board.rows; ++row) {
    for (int col = 0; col < board.cols; ++col) {
      const char drawn = picture[row][col];
      if (drawn == '#') {
        for (Layer& layer : board.layers) layer.blocked.set(row, col);
      } else if (drawn != '.') {
        pins[drawn].push_back({row, col, every_layer});
      }
    }
  }
  for (const auto& [letter, positions] : pins) board.nets.push_back({std::string(1, letter), positions});
  return board;
}

Board random_board(Random& random, int rows, int cols, int layers, int blocked_percent) {
  Board board = empty_board(rows, cols, layers);
  for (Layer& layer : board.layers) {
    for (int row = 0; row < rows; ++row) {
      for (int col = 0; col < cols; ++col) {
        if (random.below(100) < blocked_percent) layer.blocked.set(row, col);
      }
    }
  }
  return board;
}

Position random_cell(Random& random, const Board& board) {
  return {random.below(board.rows), random.below(board.cols), random.below(board.layer_count())};
}

}  // namespace wb::test
