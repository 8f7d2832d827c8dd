// How fine a lattice to lay, and over how much of the board.
#pragma once

#include <vector>

#include "copper/pcb.hpp"

namespace wb {

Box board_bounds(const Pcb& pcb);

// Where the pads and wiring are, with room to go round them. A large empty outline is left out.
Box populated_area(const Pcb& pcb);

// About how many nodes a lattice has.
double node_count(const Pcb& pcb, const Box& area, Nanometres pitch);

// The pitches to try in turn: one that suits the usual track, or the slim one, then finer ones as far as
// memory allows.
std::vector<Nanometres> pitches_for(const Pcb& pcb, const Box& area, bool slim = false);

// The pitch, halved up to `most_halvings` times while the lattice has no more than `most_nodes`.
Nanometres refined(const Pcb& pcb, const Box& area, Nanometres pitch, int most_halvings, double most_nodes);

// The maps of free room that a pass is likely to need.
int likely_profiles(const Pcb& pcb);

}  // namespace wb
