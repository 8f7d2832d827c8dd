// Heavy boards first, so that no thread is left alone with one at the end of a run.
#pragma once

#include <cstddef>
#include <vector>

#include "batch/find/discovery.hpp"

namespace wb {

// Indices into the set's ids. It goes by a glance at each file, and decides no result.
std::vector<std::size_t> start_order(const BoardSet& boards);

}  // namespace wb
