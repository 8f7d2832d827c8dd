#pragma once

#include <algorithm>
#include <cstdint>

#include "model/bit_grid.hpp"

namespace wb {

// The free cells among a word's 64 columns.
inline std::uint64_t free_cells(const BitGrid& blocked, int row, std::size_t word) {
  const auto past_end = static_cast<std::int64_t>(64 * (word + 1)) - blocked.cols();
  return ~blocked.row_words(row)[word] & (~std::uint64_t{0} >> std::max<std::int64_t>(0, past_end));
}

}  // namespace wb
