// The ways in which a pair goes through two vias. In each, both nets are equally long.
#pragma once

#include "pcb/pairs/lanes.hpp"
#include "pcb/pairs/room.hpp"

namespace wb {

// For a centre line that arrives at the origin.
struct LayerChange {
  std::array<std::vector<Point>, 2> before;  // For each net: from its lane to its via.
  std::array<std::vector<Point>, 2> after;   // From there to its lane on the other layer.
  int via_type = no_via;
  int strides = 0;  // Of the lattice, straight ahead, to where the centre line goes on.
  Bearing bearing = 0;
  int side = 1;  // Of the first net, afterwards.
  double uncoupled = 0;

  PairCopper placed(const DiffPair& pair, Point at, int from_layer, int to_layer) const;
};

// Straight on; back the way it came; and across, so that the nets change sides. None if the pair has no via.
std::vector<LayerChange> layer_changes(const Rulebook& rules, const DiffPair& pair, Nanometres pitch,
                                       Bearing bearing, int side);

}  // namespace wb
