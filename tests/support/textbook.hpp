// The textbook search: an int label for each cell and a queue. It is the tests' oracle and the benchmark's
// baseline.
#pragma once

#include <array>
#include <queue>
#include <vector>

#include "model/position.hpp"

namespace wb::test {

class TextbookSearch {
 public:
  // `is_blocked` takes a row and a column.
  template <typename IsBlocked>
  TextbookSearch(int rows, int cols, IsBlocked is_blocked)
      : stride_(cols + 2), blank_(static_cast<std::size_t>(rows + 2) * stride_, wall) {
    for (int row = 0; row < rows; ++row) {
      for (int col = 0; col < cols; ++col) {
        if (!is_blocked(row, col)) blank_[index_of({row, col})] = unlabelled;
      }
    }
  }

  // Every cell of the path; none if there is no path.
  Path find_path(const Position& source, const Position& target) {
    const int from = index_of(source);
    const int to = index_of(target);
    if (blank_[from] == wall || blank_[to] == wall) return {};
    const std::array<int, 4> steps{1, stride_, -1, -stride_};
    labels_ = blank_;
    labels_[from] = 0;
    std::queue<int> queue;
    for (queue.push(from); !queue.empty() && labels_[to] == unlabelled; queue.pop()) {
      const int cell = queue.front();
      for (const int step : steps) {
        if (labels_[cell + step] != unlabelled) continue;
        labels_[cell + step] = labels_[cell] + 1;
        queue.push(cell + step);
      }
    }
    if (labels_[to] == unlabelled) return {};
    Path path(labels_[to] + 1);
    for (int cell = to;;) {
      path[labels_[cell]] = {cell / stride_ - 1, cell % stride_ - 1};
      if (cell == from) return path;
      std::size_t way = 0;
      while (labels_[cell + steps[way]] != labels_[cell] - 1) ++way;
      cell += steps[way];
    }
  }

 private:
  static constexpr int unlabelled = -1;
  static constexpr int wall = -2;

  int index_of(const Position& cell) const { return (cell.row + 1) * stride_ + cell.col + 1; }

  int stride_;
  std::vector<int> blank_;  // With a wall all round.
  std::vector<int> labels_;
};

}  // namespace wb::test
