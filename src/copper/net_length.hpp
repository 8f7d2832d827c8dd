// A net's length as KiCad 10 counts it.
#pragma once

#include <vector>

#include "copper/pcb.hpp"

namespace wb {

// The pads and the wiring, old and new, that are measured together.
struct NetCopper {
  std::vector<int> pads;
  Copper wiring;
};

// All tracks, the height of each via between the layers that it joins, and the wires inside parts. Where a
// track ends on the centre of a pad or anywhere in a via, it counts as straight from the rim to the centre.
Nanometres net_length(const Pcb& pcb, const NetCopper& copper);

// A board's own track with corners is an arc, and its points are those of chords.
inline bool is_arc(const Track& track) { return track.source >= 0 && track.points.size() > 2; }
double true_length(const Track& track);

}  // namespace wb
