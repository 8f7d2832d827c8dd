// Letting a net that misses a rule have its way, at the cost of others.
#pragma once

#include "pcb/wiring.hpp"
#include "route/options.hpp"

namespace wb {

// The net's wire, were the unlocked wiring of the nets in `giving_way` not there. None if it has none.
std::optional<Copper> routed_first(const Wiring& wiring, int net, const std::vector<bool>& giving_way,
                                   Nanometres via_cost, const RouteOptions& options);

// Takes out the unlocked tracks and vias that are too near the net's, which leaves their nets open.
void clear_the_way(Wiring& wiring, int net);

}  // namespace wb
