// Where the spokes of a thermal relief run.
#pragma once

#include <vector>

#include "copper/fill.hpp"

namespace wb {

// A spoke is made if the fill is there at its end. Where that end is in doubt, it is between `tip` and `to`.
struct SpokePlace {
  Spoke spoke;
  Point tip;
};

// The four that the pad could have, each ending `beyond` outside the thermal gap. None if it can have none.
std::vector<SpokePlace> spoke_places(const Pcb& pcb, const Zone& zone, int pad, Nanometres beyond);

}  // namespace wb
