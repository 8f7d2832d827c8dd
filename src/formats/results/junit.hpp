// Verdicts as JUnit XML, which Jenkins and GitLab show as tests.
#pragma once

#include <span>
#include <string>

#include "judge/comparison.hpp"

namespace wb {

// A test case for each board, and a failing one for each board that `comparison` (or null) finds missing.
// With none of either there is one case, which says whether the run `finished`.
std::string write_junit(std::span<const BoardSummary> boards, const Comparison* comparison, bool finished);

}  // namespace wb
