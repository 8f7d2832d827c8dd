// The best tree for a net that has a grid board to itself, and a bound on what any tree must cost.
#pragma once

#include "grid/grid_fabric.hpp"
#include "route/options.hpp"
#include "route/tree_builder.hpp"

namespace wb {

struct LoneTree {
  Wire wire;  // Unless the search was stopped, what it leaves open cannot be joined.
  Cost bound = 0;
};

// Optimal for two terminals, and for three where bends are free. Larger trees are grown `attempts` times
// in different orders and improved, as far as the budget goes.
LoneTree lone_tree(const GridFabric& fabric, TreeBuilder& builder, const Job& job, int attempts,
                   const RouteOptions& options);

}  // namespace wb
