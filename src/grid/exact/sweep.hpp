// A finder for boards of one layer that two-pin nets fill completely, as in Numberlink puzzles: a depth-first
// search that fills the cells diagonal by diagonal.
//
// It assumes that every cell is used and that no wire touches itself. Then the cell inside a wire's corner is
// a pin, an obstacle, or a corner of the same kind, which leaves very few choices. If that fails, a few cells
// may stay empty, and then more. Failing proves nothing.
#pragma once

#include <optional>

#include "grid/exact/allowance.hpp"
#include "grid/exact/puzzle.hpp"

namespace wb::exact {

inline constexpr std::uint64_t sweep_bytes = 2 << 20;  // Beyond those for each cell.

std::optional<Solution> sweep_diagonals(const Puzzle& puzzle, Allowance& allowance);

}  // namespace wb::exact
