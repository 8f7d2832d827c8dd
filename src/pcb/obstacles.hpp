// Everything that new copper must keep away from.
#pragma once

#include <vector>

#include "copper/pcb.hpp"

namespace wb {

struct Obstacle {
  int layer = 0;  // Or `every_layer`.
  Shape shape;
  int net = no_net;  // Tracks of this net may touch it.
  Nanometres clearance = 0;
  bool bars_tracks = true;
  bool bars_vias = true;
  Nanometres own_via_gap = -1;  // If not negative, vias of its own net keep this far off too.
};

// Pads, the board's own wiring, keep-outs and the edges of the outline.
std::vector<Obstacle> fixed_obstacles(const Pcb& pcb);

}  // namespace wb
