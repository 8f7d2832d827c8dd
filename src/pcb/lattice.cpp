#include "pcb/lattice.hpp"

namespace wb {
namespace {

// The distance between the centres of two tracks of the class that most pads belong to.
Nanometres usual_track_pitch(const Pcb& pcb) {
  std::vector<std::size_t> pads(pcb.classes.size());
  for (const int net : nets_to_route(pcb)) pads[pcb.nets[net].net_class] += pcb.nets[net].pads.size();
  const NetClass& usual = pcb.classes[std::ranges::max_element(pads) - pads.begin()];
  return usual.width + usual.clearance + safety_margin;
}

// How far from its centre a track or via can deny room to the centre of another.
Nanometres longest_reach(const Pcb& pcb) {
  Nanometres radius = 0;
  Nanometres clearance = 0;
  for (const NetClass& net_class : pcb.classes) {
    radius = std::max({radius, net_class.width / 2 + 1, via_radius(pcb, net_class.via)});
    clearance = std::max(clearance, net_class.clearance);
  }
  return 2 * radius + clearance + safety_margin;
}

Lattice lattice_with_pitch(const Pcb& pcb, Nanometres pitch) {
  constexpr Nanometres most_crossings =
      1 << 24;  // A side this long is refused later; this only keeps it an int.
  Lattice lattice{.pitch = pitch, .border = static_cast<int>(longest_reach(pcb) / pitch) + 3};
  const Box box = board_bounds(pcb).grown(lattice.border * pitch);
  lattice.origin = pcb.resolution.rounded(box.low);
  lattice.rows = static_cast<int>(std::min((box.high.y - box.low.y) / pitch + 2, most_crossings));
  lattice.cols = static_cast<int>(std::min((box.high.x - box.low.x) / pitch + 2, most_crossings));
  for (int layer = 0; layer < std::ssize(pcb.layers); ++layer) {
    if (pcb.layers[layer].carries_wires) lattice.layers.push_back(layer);
  }
  return lattice;
}

}  // namespace

int Lattice::level_of(int layer) const {
  const auto found = std::ranges::find(layers, layer);
  return found == layers.end() ? -1 : static_cast<int>(found - layers.begin());
}

std::vector<Lattice> lattices_for(const Pcb& pcb, std::size_t profile_count) {
  constexpr std::size_t quick_nodes = 400'000;  // A lattice this small is tried in place of coarser ones.
  const std::size_t most_nodes = 36'000'000 / (1 + profile_count);  // About 700 MB.
  const Nanometres track_pitch = usual_track_pitch(pcb);
  const Nanometres finest = std::max<Nanometres>(longest_reach(pcb) / 40, 5000);

  // With a whole number of steps from track to track, a bundle of them wastes no room.
  std::vector<Lattice> lattices;
  for (const int steps_per_track : {2, 3, 4, 6, 8}) {
    const Nanometres pitch = pcb.resolution.rounded_up((track_pitch + steps_per_track - 1) / steps_per_track);
    if (pitch < finest) break;
    const Lattice lattice = lattice_with_pitch(pcb, pitch);
    if (lattice.node_count() > most_nodes) break;
    if (lattice.node_count() <= quick_nodes && steps_per_track <= 4) lattices.clear();
    lattices.push_back(lattice);
  }
  for (Nanometres pitch = std::max(finest, track_pitch / 2); lattices.empty(); pitch += pitch / 4) {
    const Lattice lattice = lattice_with_pitch(pcb, pitch);
    if (lattice.node_count() <= most_nodes) lattices.push_back(lattice);
  }
  return lattices;
}

Box board_bounds(const Pcb& pcb) {
  Shape all;
  for (const std::vector<Point>& ring : pcb.outline)
    all.points.insert(all.points.end(), ring.begin(), ring.end());
  return all.points.empty() ? Box{} : bounds(all);
}

}  // namespace wb
