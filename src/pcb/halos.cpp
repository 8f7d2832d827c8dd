#include "pcb/halos.hpp"

namespace wb {
namespace {

// Whether wires through two nodes this far apart can come closer than `need`. The same both ways.
bool too_close(Step apart, Nanometres pitch, Nanometres need) {
  const int cols = std::abs(apart.cols);
  const int rows = std::abs(apart.rows);
  if (cols + rows <= 1) return true;  // Diagonals through neighbouring nodes may cross.
  // Just off the diagonal, the nearest point is the middle of a diagonal edge.
  const double squared =
      std::abs(cols - rows) == 1 ? 0.5 * (cols + rows) * (cols + rows) : cols * cols + rows * rows;
  return std::sqrt(squared) * static_cast<double>(pitch) < static_cast<double>(need);
}

// Appends `shift` + the offset of each crossing within `need`, but for those also within it of the crossing
// `behind`.
void add_disc(const Lattice& lattice, Nanometres need, const Step* behind, int shift,
              std::vector<int>& offsets) {
  const int reach = static_cast<int>(need / lattice.pitch) + 1;
  for (int rows = -reach; rows <= reach; ++rows) {
    for (int cols = -reach; cols <= reach; ++cols) {
      if (!too_close({cols, rows}, lattice.pitch, need)) continue;
      if (behind != nullptr && too_close({cols + behind->cols, rows + behind->rows}, lattice.pitch, need))
        continue;
      offsets.push_back(shift + lattice.offset({cols, rows}));
    }
  }
}

}  // namespace

Halo::Halo(const Lattice& lattice, const Profiles& profiles, int profile) {
  const Profile& own = profiles[profile];
  for (int index = 0; index < profiles.count(); ++index) {
    const Profile& other = profiles[index];
    const int map = index * static_cast<int>(lattice.node_count());
    const Nanometres space = std::max(own.clearance, other.clearance) + safety_margin;
    for (std::size_t heading = 0; heading < track_.size(); ++heading) {
      const Step* step = heading < steps.size() ? &steps[heading] : nullptr;
      add_disc(lattice, own.track_radius + space + other.track_radius, step, map, track_[heading].tracks);
      add_disc(lattice, own.track_radius + space + other.via_radius, step, map + lattice.via_level(),
               track_[heading].vias);
    }
    add_disc(lattice, own.via_radius + space + other.via_radius, nullptr, map, via_);
    for (int level = 0; level < lattice.via_level(); ++level) {
      add_disc(lattice, own.via_radius + space + other.track_radius, nullptr,
               map + level - lattice.via_level(), via_);
    }
  }
}

void Halo::add_track(Node node, int level, Heading heading, std::vector<Slot>& claims) const {
  const Offsets& offsets = track_[std::min<std::size_t>(heading, steps.size())];
  for (const int offset : offsets.tracks) claims.push_back(node + offset);
  for (const int offset : offsets.vias) claims.push_back(node - level + offset);
}

void Halo::add_via(Node node, std::vector<Slot>& claims) const {
  for (const int offset : via_) claims.push_back(node + offset);
}

}  // namespace wb
