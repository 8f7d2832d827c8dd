// Laying all of a board's pairs, which compete for room.
#pragma once

#include "copper/pairs.hpp"
#include "pcb/wiring.hpp"
#include "route/options.hpp"

namespace wb {

// One by one, in this order. Then each that failed is laid as if it were the only one, and those in its way
// anew. Returns those that have a run.
std::vector<DiffPair> lay_pairs(Wiring& wiring, std::vector<DiffPair> pairs, const RouteOptions& options);

}  // namespace wb
