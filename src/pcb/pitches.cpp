#include "pcb/pitches.hpp"

#include <set>

#include "pcb/lattice/profiles.hpp"

namespace wb {
namespace {

// How far from its centre a track or via can deny room to the centre of another, by the classes alone.
Nanometres longest_reach(const Pcb& pcb) {
  Nanometres radius = 0;
  Nanometres clearance = 0;
  for (const int net : nets_to_route(pcb)) {
    const NetClass& rules = pcb.class_of(net);
    radius = std::max({radius, rules.width / 2 + 1, via_radius(pcb, rules.via)});
    clearance = std::max(clearance, rules.clearance);
  }
  return 2 * radius + clearance + safety_margin;
}

// Finer than this, a halo has too many nodes.
Nanometres finest_pitch(const Pcb& pcb) { return std::max<Nanometres>(longest_reach(pcb) / 50, 5000); }

// It can be halved twice.
Nanometres whole_pitch(const Pcb& pcb, Nanometres least) {
  return (pcb.resolution.rounded_up(least) + 3) / 4 * 4;
}

}  // namespace

Box board_bounds(const Pcb& pcb) {
  Shape all;
  for (const std::vector<Point>& ring : pcb.outline)
    all.points.insert(all.points.end(), ring.begin(), ring.end());
  return all.points.empty() ? Box{} : bounds(all);
}

Box populated_area(const Pcb& pcb) {
  constexpr Nanometres least_room = 8'000'000;
  const Box board = board_bounds(pcb);
  std::optional<Box> used;
  for (const Item& item : board_items(pcb)) {
    const Box box = bounds(item.shape);
    if (item.net != no_net && box.overlaps(board)) used = used.value_or(box).with(box);
  }
  if (!used) return board;
  const Nanometres size = std::max(used->high.x - used->low.x, used->high.y - used->low.y);
  return used->grown(std::max(least_room, size / 8)).within(board);
}

double node_count(const Pcb& pcb, const Box& area, Nanometres pitch) {
  const Box padded = area.grown(longest_reach(pcb) + 4 * pitch);
  const auto across = [&](Nanometres length) {
    return static_cast<double>(length) / static_cast<double>(pitch);
  };
  return across(padded.high.x - padded.low.x) * across(padded.high.y - padded.low.y) *
         levels_for(pcb, false).count();
}

int likely_profiles(const Pcb& pcb) {
  std::set<std::pair<Nanometres, Nanometres>> sizes;
  for (const int net : nets_to_route(pcb))
    sizes.emplace(pcb.class_of(net).width, pcb.class_of(net).clearance);
  return std::min<int>(static_cast<int>(sizes.size()) + 1, 5);
}

std::vector<Nanometres> pitches_for(const Pcb& pcb, const Box& area, bool slim) {
  constexpr double quick_nodes = 150'000;  // A lattice this small is tried in place of coarser ones.
  const double most_nodes = 40e6 / (2 + likely_profiles(pcb));  // About 700 MB.
  const NetClass& usual = commonest_class(pcb);
  const Nanometres track_pitch = (slim ? slim_width(pcb) : usual.width) +
                                 std::max(usual.clearance, pcb.limits.clearance) + safety_margin + 2;

  // With a whole number of steps from track to track, a bundle of them wastes no room.
  std::vector<Nanometres> pitches;
  for (const int steps_per_track : {2, 3, 4, 6, 8}) {
    const Nanometres pitch = whole_pitch(pcb, (track_pitch + steps_per_track - 1) / steps_per_track);
    if (pitch < finest_pitch(pcb) || node_count(pcb, area, pitch) > most_nodes) break;
    if (node_count(pcb, area, pitch) <= quick_nodes && steps_per_track <= 4) pitches.clear();
    pitches.push_back(pitch);
  }
  for (Nanometres pitch = std::max(finest_pitch(pcb), track_pitch / 2); pitches.empty(); pitch += pitch / 4) {
    if (node_count(pcb, area, pitch) <= most_nodes) pitches.push_back(whole_pitch(pcb, pitch));
  }
  return pitches;
}

Nanometres refined(const Pcb& pcb, const Box& area, Nanometres pitch, int most_halvings, double most_nodes) {
  for (; most_halvings > 0 && pitch / 2 >= finest_pitch(pcb); --most_halvings) {
    if (node_count(pcb, area, pitch / 2) > most_nodes) break;
    pitch /= 2;
  }
  return pitch;
}

}  // namespace wb
