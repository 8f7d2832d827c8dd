// Wires as a designer would leave them: free of the lattice's staircases, and ending in the middle of pads.
#pragma once

#include "model/result.hpp"
#include "model/stop.hpp"
#include "pcb/obstacles.hpp"

namespace wb {

// Forks and vias stay where they are. `index` has the board's fixed obstacles.
void finish_wires(const Pcb& pcb, ObstacleIndex index, Routing& routing, const Stop& stop);

}  // namespace wb
