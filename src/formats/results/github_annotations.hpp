// Failures as workflow commands, which GitHub Actions shows at their line of a board.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "judge/comparison.hpp"
#include "judge/summary.hpp"

namespace wb {

// One line, with its end. `file` is the board's path from the working folder.
std::string github_annotation(std::string_view file, const Failure& failure);

// GitHub shows ten errors a step. They go to the worst failure of each board, the worst board first, and then
// to the boards' other failures. A notice counts the rest. `root` is the path that ids are relative to.
std::string github_annotations(const std::filesystem::path& root, std::span<const BoardSummary> boards,
                               const Comparison* comparison);

}  // namespace wb
