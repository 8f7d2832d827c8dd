// Solving a board within the memory limit.
//
// What a search takes depends on how much of the board it visits, which is not known beforehand. So a board
// is refused only if the least that it needs is too much. It claims the most that it could need, and if that
// is over the limit, it has the whole limit to itself and is watched. The exact methods claim more when they
// start, and are left out if the limit has no room for them.
#pragma once

#include "batch/kinds/design.hpp"
#include "batch/run/memory_gate.hpp"

namespace wb {

// Leaves the claim at what writing the result in this style takes. Throws InputError if the board does not
// fit or the result is in error.
BoardResult solve_within(MemoryGate::Claim& claim, const Design& design, RouteOptions options,
                         PathStyle style, const BoardResult* earlier = nullptr);

// False if the clock, a signal or the memory limit had a say in it.
bool is_repeatable(const BoardResult& result);

}  // namespace wb
