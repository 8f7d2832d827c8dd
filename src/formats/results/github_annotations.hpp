// Failures as workflow commands, which GitHub Actions shows at their line of a board.
#pragma once

#include <string>
#include <string_view>

#include "judge/summary.hpp"

namespace wb {

// One line, with its end. `file` is the board's path from the working folder.
std::string github_annotation(std::string_view file, const Failure& failure);

// A line for each of the board's first failures; empty if it passed.
std::string github_annotations(std::string_view file, const BoardSummary& board);

}  // namespace wb
