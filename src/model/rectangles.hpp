// Work on many rectangles, in time that does not grow with how much they overlap.
#pragma once

#include <optional>
#include <vector>

#include "model/board.hpp"

namespace wb {

void block_rectangles(const std::vector<Rectangle>& rectangles, Board& board);

// A cell over which the regions' `extra` adds up to more than `limit`, if there is one.
std::optional<Position> cell_with_extra_over(const std::vector<CostRegion>& regions, std::int64_t limit);

}  // namespace wb
