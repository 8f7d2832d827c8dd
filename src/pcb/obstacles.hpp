// Everything that new copper must keep away from, and exact answers to whether a track fits.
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

std::vector<Obstacle> obstacles_of(const Pcb& pcb, int net, const Copper& copper);

class ObstacleIndex {
 public:
  ObstacleIndex(const Pcb& pcb, const std::vector<Obstacle>& fixed);

  // Takes the place of what was last set for the net.
  void set_new_copper(int net, const Copper& copper);

  // Whether a track of the net's class through these points keeps `margin` more than every clearance.
  bool fits(int net, int layer, const std::vector<Point>& points, Nanometres margin) const;

 private:
  struct Entry {
    Obstacle obstacle;
    Box box;
  };

  int add(Obstacle obstacle);
  bool segment_fits(int net, int layer, Point from, Point to, Nanometres margin) const;
  template <typename Visit>
  void for_each_bin(const Box& box, Visit visit) const;

  const Pcb& pcb_;
  Box area_;
  Nanometres bin_size_;
  Nanometres bins_across_;
  std::vector<std::vector<int>> bins_;
  std::vector<Entry> entries_;
  std::vector<std::vector<int>> new_entries_;  // By net.
};

}  // namespace wb
