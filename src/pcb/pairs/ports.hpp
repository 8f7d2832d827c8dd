// The ways from a station's two pads into the lanes of a pair, and on to its lattice.
#pragma once

#include "pcb/pairs/pair_lattice.hpp"

namespace wb {

struct Port {
  std::array<std::vector<Point>, 2> fans;  // For each net: from its pad to its lane.
  std::vector<Point> centre;               // From there to the node.
  Position node;
  Bearing bearing = 0;  // Away from the pads.
  int side = 1;         // Of the first net.
  double cost = 0;      // As a length.
};

// What a length that is not coupled weighs, beyond itself.
inline constexpr double uncoupled_weight = 2;

std::vector<Port> ports_of(PairLattice& lattice, const Station& station);

}  // namespace wb
