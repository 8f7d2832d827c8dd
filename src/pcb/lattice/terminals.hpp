// The nodes at which a wire joins each island of a net.
#pragma once

#include "pcb/lattice/free_room.hpp"
#include "pcb/lattice/stubs.hpp"
#include "route/wire.hpp"

namespace wb {

// Nodes inside an island's copper and fill, and stubs. Stub number n is node `node_count() + n`.
struct Terminals {
  std::vector<Job> jobs;  // One for each open net, whose place in their list is its `net`.
  std::vector<Stub> stubs;
};

Terminals find_terminals(const std::vector<OpenNet>& nets, const Lattice& lattice, const Profiles& profiles,
                         const FreeRoom& room, const CopperIndex& obstacles, const Stop& stop);

// Whether a track on the layer can end on the via.
bool via_serves(const Pcb& pcb, int via_type, int layer);

}  // namespace wb
