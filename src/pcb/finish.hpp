// Wires as a designer would leave them: free of the lattice's staircases, and ending in the middle of pads.
#pragma once

#include "model/result.hpp"
#include "model/stop.hpp"
#include "pcb/wiring.hpp"

namespace wb {

// Forks and vias stay where they are.
void finish_wires(const Rulebook& rules, Routing& routing, const Stop& stop);

}  // namespace wb
