// The lattice as one net sees it: where it may go, at what size, and at what price.
#pragma once

#include "pcb/lattice/free_room.hpp"
#include "pcb/lattice/terrain.hpp"

namespace wb {

struct NetView {
  struct Level {
    Gauges gauges;
    Slot usual_map = 0;  // The slot of node 0.
    Slot narrow_map = 0;
    std::uint64_t links =
        0;  // A bit for each span of via that serves this layer, or each layer that this via serves.
    bool is_escape = false;  // The net was asked to keep off it, and may only leave its pads there.

    bool may_use_gate(int profile) const {
      return profile == gauges.usual.profile || profile == gauges.narrow.profile;
    }
  };

  NetView(const Pcb& pcb, const Lattice& lattice, const Profiles& profiles, const FreeRoom& room, int job,
          int its_net);

  bool may_escape_at(const Position& at) const;

  int net;
  bool is_poured = false;
  std::vector<Level> levels;
  std::vector<Rectangle> escapes;  // Round the pads that are on no layer that the net may use.
};

}  // namespace wb
