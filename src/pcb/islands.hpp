// The parts of a net that the board joins before any routing.
#pragma once

#include <vector>

#include "copper/pcb.hpp"

namespace wb {

// Pads, wiring and planes of one net that touch.
struct Island {
  std::vector<const Pad*> pads;
  std::vector<LayerShape> wiring;
  std::vector<const Zone*> planes;
};

// Those with a pad or a plane, in the order of their first pads.
std::vector<Island> islands_of(const Pcb& pcb, int net);

// True only if no legal wire can reach it: it is pads alone, and they have no copper on the board.
bool is_off_the_board(const Pcb& pcb, const Island& island);

}  // namespace wb
