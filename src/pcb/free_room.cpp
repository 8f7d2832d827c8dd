#include "pcb/free_room.hpp"

namespace wb {

FreeRoom::FreeRoom(const Lattice& lattice, const Profiles& profiles, const std::vector<Obstacle>& obstacles,
                   const Stop& stop)
    : nodes_(lattice.node_count()), access_(lattice.node_count() * profiles.count()) {
  for (int profile = 0; profile < profiles.count(); ++profile) {
    close_border(lattice, profile);
    for (const Obstacle& obstacle : obstacles) {
      if (stop.requested()) return;
      // A via is taken to pass every layer, which is safe for one that does not.
      if (obstacle.bars_vias) add(lattice, profile, lattice.via_level(), obstacle, profiles[profile]);
      for (int level = 0; level < lattice.via_level() && obstacle.bars_tracks; ++level) {
        if (obstacle.layer == every_layer || obstacle.layer == lattice.layers[level])
          add(lattice, profile, level, obstacle, profiles[profile]);
      }
    }
  }
}

void FreeRoom::close_border(const Lattice& lattice, int profile) {
  const auto in_border = [&](int index, int count) {
    return index < lattice.border || index >= count - lattice.border;
  };
  for (int row = 0; row < lattice.rows; ++row) {
    for (int col = 0; col < lattice.cols; ++col) {
      if (!in_border(row, lattice.rows) && !in_border(col, lattice.cols)) continue;
      for (int level = 0; level <= lattice.via_level(); ++level)
        access_[slot(profile, lattice.node({row, col, level}))].owner = NodeAccess::no_one;
    }
  }
}

void FreeRoom::add(const Lattice& lattice, int profile, int level, const Obstacle& obstacle,
                   const Profile& size) {
  const bool for_via = level == lattice.via_level();
  const Nanometres radius = for_via ? size.via_radius : size.track_radius;
  const Nanometres need = radius + std::max(size.clearance, obstacle.clearance) + safety_margin;
  const auto reserve = [&](const Position& at, double gap) {
    NodeAccess& access = access_[slot(profile, lattice.node(at))];
    const bool too_near_for_own =
        for_via && obstacle.own_via_gap >= 0 && gap < static_cast<double>(radius + obstacle.own_via_gap);
    access.owner = obstacle.net != no_net && !too_near_for_own && access.admits(obstacle.net)
                       ? obstacle.net + 1
                       : NodeAccess::no_one;
  };
  const auto cut = [&](const Position& at, Heading heading) {
    const Slot here = slot(profile, lattice.node(at));
    access_[here].cut_edges |= 1U << heading;
    access_[here + lattice.offset(steps[heading])].cut_edges |= 1U << (heading + 4) % 8;
  };
  lattice.for_each_near(obstacle.shape, need, level, reserve, cut);
}

}  // namespace wb
