// Comparing a stored run with an earlier one.
#pragma once

#include "batch/store/stored_run.hpp"
#include "judge/comparison.hpp"

namespace wb {

// Boards outside what `run` was asked to route have not disappeared. Throws RunError if `baseline` holds no
// finished run, or shares no board with this one.
Comparison compare_runs(const ResultFolder& baseline, const StoredRun& run, double tolerance_percent);

}  // namespace wb
