// Exact ways onto the lattice: from a narrow or off-grid pad, from the end of a track, or out of a gap.
#pragma once

#include <functional>

#include "copper/copper_index.hpp"
#include "copper/direction.hpp"
#include "pcb/lattice/lattice.hpp"

namespace wb {

inline constexpr int no_gate = -1;

// It runs straight, then turns 45 degrees to a node.
struct Stub {
  int net = 0;  // For a gate's, one of the nets that may use it.
  Node node = 0;
  Track track;  // From where it starts to the node.
  bool is_narrow = false;
  int gate = no_gate;  // Twice the gate's number, plus 1 on its far side.
  int profile = 0;     // Of a gate's.
};

// One size of track on one layer, and where it may go.
struct StubRules {
  const Lattice& lattice;
  const CopperIndex& obstacles;
  int net;
  int layer;
  Nanometres width;
  const std::function<bool(Node)>& is_free;
  Nanometres margin = safety_margin;
  bool is_for_any_net = false;

  bool fits(const std::vector<Point>& points, Nanometres with_margin) const;
  double track_pitch() const { return static_cast<double>(width + obstacles.pcb().class_of(net).clearance); }
};

// How far ahead stubs end, and how many of them in each lane of nodes beside their line.
struct StubSpread {
  double nearest = 0;
  double farthest = 0;
  double spacing = 0;
  std::size_t per_lane = 1;
};

void add_stubs_along(const StubRules& rules, Point from, Direction direction, const StubSpread& spread,
                     std::vector<Stub>& stubs);

// A few stubs for each side on which a track can leave. `by_its_end`, only the track's round end overlaps the
// pad.
std::vector<Stub> stubs_from_pad(const StubRules& rules, const Shape& pad, bool by_its_end);

}  // namespace wb
