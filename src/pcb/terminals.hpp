// The nodes at which a wire joins each island of a net.
#pragma once

#include "pcb/free_room.hpp"
#include "pcb/islands.hpp"
#include "pcb/stubs.hpp"
#include "route/wire.hpp"

namespace wb {

// A net with something to join.
struct OpenNet {
  int net = 0;
  std::vector<Island> islands;
};

// Nodes inside an island's copper, vias into its planes, and stubs. Stub number n is node `node_count() + n`.
struct Terminals {
  std::vector<Job> jobs;  // One for each net, with a terminal for each island.
  std::vector<Stub> stubs;
};

Terminals find_terminals(const Pcb& pcb, const std::vector<OpenNet>& nets, const Lattice& lattice,
                         const Profiles& profiles, const FreeRoom& room, const CopperIndex& obstacles,
                         const Stop& stop);

// The levels that the net's tracks may use, and those that its via joins: a bit for each.
std::uint64_t track_levels(const Pcb& pcb, const Lattice& lattice, int net);
std::uint64_t via_levels(const Pcb& pcb, const Lattice& lattice, int net);

}  // namespace wb
