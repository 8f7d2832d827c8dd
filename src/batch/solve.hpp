// From a design to a result that the checker has passed.
#pragma once

#include <atomic>
#include <cstdint>

#include "batch/design.hpp"
#include "batch/run_record.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// The time limit counts from now. `interrupted` may be null.
RouteOptions route_options(const RunOptions& options, const std::atomic<bool>* interrupted);

// Routes and checks. A routing that fails the check gives a result in error. The id, the digest and the
// verdict are the caller's to fill in.
BoardResult solve(const Design& design, const RouteOptions& options);

// An upper estimate of the bytes that the design and `solve` take together, with this many threads.
std::uint64_t solving_memory(const Design& design, int threads);

}  // namespace wb
