// Routing a grid board: the way in to this module.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/board.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb {

// The most connections, then the least cost. Independent nets are spread over the caller's TBB arena.
// Competing nets keep what is still legal of `earlier`, which must have passed `why_not_to_keep`.
Routing route_board(const Board& board, const RouteOptions& options, const Routing* earlier = nullptr);

// Why `earlier` is damaged or cannot be of this board, if so. It was stored for a board of `earlier_size`.
std::optional<std::string> why_not_to_keep(const Board& board, const Routing& earlier,
                                           const Position& earlier_size);

// An upper estimate of the bytes that routing takes beyond the board, with this many threads.
std::uint64_t routing_memory(const Board& board, int threads);

}  // namespace wb
