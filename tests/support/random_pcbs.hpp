// Random circuit boards that are known to have a routing.
#pragma once

#include "copper/pcb.hpp"
#include "model/random.hpp"

namespace wb::test {

// Wires walk at random on a coarse grid and get a pad at each end. Some are left on the board as its own
// wiring, and keep-outs fill cells that none uses.
Pcb planted_pcb(Random& random, int layers);

// Adds zones of the board's nets, which may overlap each other and the board's edge.
void add_random_zones(Random& random, Pcb& pcb, int count);

}  // namespace wb::test
