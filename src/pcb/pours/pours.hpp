// What is done for poured nets once all wires are laid.
//
// Until then such a net is wired like any other, only cheaply inside its own zones. So it negotiates for room
// with the signals, and no pad of it is walled in.
#pragma once

#include "pcb/survey.hpp"

namespace wb {

// Takes out the net's tracks and vias that its fill makes needless.
void settle_into_fill(Wiring& wiring, int net, std::span<const FillPiece> fill);

// Adds a short track from each pad that has too few thermal spokes to its fill, where there is room.
void feed_starved_pads(Wiring& wiring, int net, std::span<const FillPiece> fill);

// Adds vias on a grid of this pitch wherever the net's fill is on two layers.
void stitch(Wiring& wiring, int net, std::span<const FillPiece> fill, Nanometres pitch, const Stop& stop);

}  // namespace wb
