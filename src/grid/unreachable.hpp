// Why a net is unreachable, and what to change.
#pragma once

#include <cstdint>

#include "model/board.hpp"
#include "model/result.hpp"
#include "model/stop.hpp"

namespace wb {

// Fills in the diagnosis of each unreachable net. The work for a board is bounded; a net that is past the
// bound gets a message that says so. If `stop` cuts it short, `routing.stopped` is set.
void explain_unreachable(const Board& board, Routing& routing, const Stop& stop);

// An upper estimate of the bytes that `explain_unreachable` takes.
std::uint64_t explanation_memory(const Board& board);

}  // namespace wb
