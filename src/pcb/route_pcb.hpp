// Routing a printed circuit board: the way in to this module.
#pragma once

#include <cstdint>

#include "copper/pcb.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// Gives each net's name, copper, status, reason and diagnosis. The exact check counts the figures.
Routing route_pcb(const Pcb& pcb, const RouteOptions& options);

// An upper estimate of the bytes that routing takes beyond the board.
std::uint64_t routing_memory(const Pcb& pcb);

}  // namespace wb
