// More effort for a router whose last steps could turn a gain into a loss.
#pragma once

#include <functional>

#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// Runs at an effort of 1, 2, 4 and so on, each with a seed of its own, until the options' effort is reached.
// Returns the routing with the most connections, then the most routed nets, then the least cost. So from 1
// up, a higher effort makes the runs of a lower one first.
Routing best_of_runs(const RouteOptions& options, const std::function<Routing(const RouteOptions&)>& run);

}  // namespace wb
