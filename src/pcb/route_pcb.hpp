// Routing a printed circuit board: the way in to this module.
#pragma once

#include <cstdint>
#include <functional>

#include "copper/item.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// Names the tracks and vias that break a rule, given the new copper of each of the board's nets.
using Audit = std::function<std::vector<Rejection>(const std::vector<Copper>& added)>;

// Gives each net's name, copper, status, reason and diagnosis; the exact check counts the figures. What
// `audit` rejects is taken out and tried again. What is still legal of `earlier`'s copper is kept where it
// can be.
Routing route_pcb(const Pcb& pcb, const RouteOptions& options, const Audit& audit,
                  const Routing* earlier = nullptr);

// An upper estimate of the bytes that routing takes beyond the board.
std::uint64_t routing_memory(const Pcb& pcb, int threads);
// What it takes at the least, on the first lattice.
std::uint64_t least_routing_memory(const Pcb& pcb);

}  // namespace wb
