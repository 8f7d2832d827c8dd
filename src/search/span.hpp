#pragma once

#include <algorithm>
#include <limits>

#include "model/position.hpp"

namespace wb {

// A box of rows, columns and layers, both corners included. It starts empty.
struct Span {
  static constexpr int far = std::numeric_limits<int>::max() / 2 + 1;

  Position low{far, far, far};
  Position high{-1, -1, -1};

  void add(const Position& at) { add({at, at}); }
  void add(const Span& other) {
    low = {std::min(low.row, other.low.row), std::min(low.col, other.low.col),
           std::min(low.layer, other.low.layer)};
    high = {std::max(high.row, other.high.row), std::max(high.col, other.high.col),
            std::max(high.layer, other.high.layer)};
  }

  // On any layer.
  bool covers(const Position& at) const {
    return at.row >= low.row && at.row <= high.row && at.col >= low.col && at.col <= high.col;
  }

  bool touches(const Span& other) const {
    return other.high.row >= low.row && other.low.row <= high.row && other.high.col >= low.col &&
           other.low.col <= high.col;
  }

  // Wider by `margin` rows and columns, as far as `whole` reaches.
  Span grown(int margin, const Span& whole) const {
    return {{low.row - std::min(margin, low.row - whole.low.row),
             low.col - std::min(margin, low.col - whole.low.col), whole.low.layer},
            {high.row + std::min(margin, whole.high.row - high.row),
             high.col + std::min(margin, whole.high.col - high.col), whole.high.layer}};
  }

  // The rows, columns and layers that lie between the two.
  Position gap_to(const Span& other) const {
    return {std::max(0, std::max(low.row - other.high.row, other.low.row - high.row)),
            std::max(0, std::max(low.col - other.high.col, other.low.col - high.col)),
            std::max(0, std::max(low.layer - other.high.layer, other.low.layer - high.layer))};
  }

  friend bool operator==(const Span&, const Span&) = default;
};

}  // namespace wb
