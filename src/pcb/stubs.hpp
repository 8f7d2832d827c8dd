// Exact ways from a narrow or off-grid pad onto the lattice.
#pragma once

#include <functional>

#include "copper/copper_index.hpp"
#include "pcb/lattice.hpp"

namespace wb {

// It leaves the pad along one of the pad's axes, then turns 45 degrees to a node.
struct Stub {
  int net = 0;
  Node node = 0;
  std::vector<Point> points;  // From inside the pad to the node.
};

// How far the point is inside the shape; negative outside it.
double depth_in(const Shape& shape, Point point);

// The point of a pad's shape that a track should end on.
Point middle_of(const Shape& shape);

// A few stubs for each side on which a track can leave. `is_free` says whether the net may use a node.
std::vector<Stub> stubs_for(const Pcb& pcb, const Lattice& lattice, const CopperIndex& obstacles, int net,
                            const LayerShape& pad, const std::function<bool(Node)>& is_free);

}  // namespace wb
