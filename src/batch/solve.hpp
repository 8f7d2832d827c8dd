// From a design to a result that the checker has passed.
#pragma once

#include <cstdint>

#include "batch/design.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// Routes and checks. A routing that fails the check gives a result in error. The id, the digest and the
// verdict are the caller's to fill in.
BoardResult solve(const Design& design, const RouteOptions& options);

// An upper estimate of the bytes that the design and `solve` take together, with this many threads.
std::uint64_t solving_memory(const Design& design, int threads);

}  // namespace wb
