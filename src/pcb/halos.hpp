// The slots that a track or via on the lattice denies to other nets.
#pragma once

#include <span>

#include "pcb/free_room.hpp"

namespace wb {

// The halo of one profile, as offsets that hold at every crossing.
class Halo {
 public:
  Halo(const Lattice& lattice, const Profiles& profiles, int profile);

  // For a track that came from the last node in `heading`, only what that node's halo lacks.
  void add_track(Node node, int level, Heading heading, std::vector<Slot>& claims) const;
  void add_via(Node node, std::vector<Slot>& claims) const;

 private:
  // From a track's node to tracks on its level, and from the first node of its crossing to vias.
  struct Offsets {
    std::vector<int> tracks;
    std::vector<int> vias;
  };

  std::array<Offsets, steps.size() + 1> track_;  // By heading, and last the whole halo.
  std::vector<int> via_;
};

}  // namespace wb
