// Gaps that have room for more tracks than the lattice has lines through them. Each such track is a gate: two
// sets of stubs, back to back.
#pragma once

#include "pcb/lattice/free_room.hpp"
#include "pcb/lattice/stubs.hpp"

namespace wb {

// Appends their stubs, a gate's together.
void add_gates(const Lattice& lattice, const Profiles& profiles, const FreeRoom& room,
               const CopperIndex& obstacles, const Stop& stop, std::vector<Stub>& stubs);

}  // namespace wb
