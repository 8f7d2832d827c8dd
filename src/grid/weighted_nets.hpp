// Grid nets that need the weighted search: more pins, layers or costs than the plain case, or rivals for
// room.
#pragma once

#include <cstdint>
#include <span>

#include "model/board.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// Each of the given nets has the board to itself. The result has one entry for each, in that order.
Routing route_lone_nets(const Board& board, std::span<const int> nets, const RouteOptions& options);

// All the board's nets, no two on one cell. `earlier` may be null.
Routing route_competing_nets(const Board& board, const RouteOptions& options, const Routing* earlier);

// An upper estimate of the bytes that either takes beyond the board.
std::uint64_t weighted_nets_memory(const Board& board, int threads);

}  // namespace wb
