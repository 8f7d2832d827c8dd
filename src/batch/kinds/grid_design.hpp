// A grid board as `batch` sees it.
#pragma once

#include <memory>

#include "batch/kinds/design.hpp"
#include "model/board.hpp"

namespace wb {

std::unique_ptr<Design> grid_design(Board board);

}  // namespace wb
