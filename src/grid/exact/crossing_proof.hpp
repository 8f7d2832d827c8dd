// The proof by crossing, for one layer: however wide the board, these wires cannot be drawn without meeting.
// Pins that alternate round the board's edge are the simplest case.
//
// Shrink each piece of wire to a point. With the obstacles that its pins touch, a layout is then a plane
// graph. The search tries every way to build one, contact by contact, and the proof is that there is none.
#pragma once

#include <span>

#include "grid/exact/allowance.hpp"
#include "grid/exact/terrain.hpp"

namespace wb::exact {

// How many of these jobs' connections are proved to stay open, up to `most`.
int open_by_crossing(const Terrain& terrain, std::span<const int> jobs, int most, Allowance& allowance);

}  // namespace wb::exact
