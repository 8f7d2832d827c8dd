// Joining the result folders of a run's shards into that of the whole run.
#pragma once

#include <vector>

#include "batch/run/outcome.hpp"

namespace wb {

// Works in the caller's TBB arena. Throws RunError if a shard is missing, doubled, unfinished, damaged or of
// another run.
Outcome merge_shards(const std::vector<ResultFolder>& shards, const ResultFolder& out);

}  // namespace wb
