// Negotiated congestion (McMurchie and Ebeling's PathFinder): wires may overlap at a price that rises
// until they no longer want to.
#pragma once

#include "model/random.hpp"
#include "route/router.hpp"

namespace wb {

struct NegotiationParams {
  // For a slot that another wire claims. Lower is slower and finds cheaper wires.
  Cost first_toll = step_cost / 2;
  int toll_growth_percent = 25;  // Each round. The same trade.
  // From here on only history grows, so wires keep trying each other's places.
  Cost last_toll = 64 * step_cost;
  Cost per_history = 2;
  Cost against_grain = 4;  // Leaves lanes for crossing wires, at the price of vias.
  int margin = 12;
  int overestimate = 2;
  int patience = 40;  // Rounds with no fewer overlapping branches before it gives up; fewer if many overlap.
  std::uint64_t work_limit = 0;
};

// The first round redoes every wire, later ones only the branches that overlap.
// Leaves no overlap: where it could not be resolved, connections are left open.
void negotiate(Router& router, const NegotiationParams& params, Random& random);

}  // namespace wb
