// Routing a grid board: the way in to this module.
#pragma once

#include <cstdint>

#include "model/board.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// The most connections, then the least cost. Independent nets are spread over the caller's TBB arena.
Routing route_board(const Board& board, const RouteOptions& options);

// An upper estimate of the bytes that routing takes beyond the board, with this many threads.
std::uint64_t routing_memory(const Board& board, int threads);

}  // namespace wb
