#include "pcb/islands.hpp"

#include <algorithm>
#include <utility>

#include "copper/box_tree.hpp"
#include "model/disjoint_sets.hpp"

namespace wb {
namespace {

// One shape of a pad, track or via.
struct Patch {
  int item = 0;
  LayerShape copper;
  Box box;
  std::optional<Point> centre;  // A plane joins pads and vias by their centres.
};

void join_touching(const std::vector<Patch>& patches, DisjointSets& joined) {
  std::vector<Box> boxes(patches.size());
  std::ranges::transform(patches, boxes.begin(), &Patch::box);
  const BoxTree tree(boxes);
  for (const Patch& first : patches) {
    for (const int near : tree.overlapping(first.box)) {
      const Patch& second = patches[near];
      if (first.copper.layer == second.copper.layer && gap(first.copper.shape, second.copper.shape) <= 0)
        joined.join(first.item, second.item);
    }
  }
}

}  // namespace

std::vector<Island> islands_of(const Pcb& pcb, int net) {
  std::vector<Island> items;
  std::vector<Patch> patches;
  const auto add = [&](Island item, const std::vector<LayerShape>& shapes, std::optional<Point> centre) {
    for (const LayerShape& copper : shapes)
      patches.push_back({static_cast<int>(items.size()), copper, bounds(copper.shape), centre});
    items.push_back(std::move(item));
  };
  const auto add_wiring = [&](const Copper& copper, std::optional<Point> centre) {
    const std::vector<LayerShape> shapes = shapes_of(pcb, copper);
    add({.wiring = shapes}, shapes, centre);
  };
  for (const int pad : pcb.nets[net].pads)
    add({.pads = {&pcb.pads[pad]}}, pcb.pads[pad].shapes, pcb.pads[pad].centre);
  for (const Track& track : pcb.nets[net].wiring.tracks) add_wiring({{track}, {}}, std::nullopt);
  for (const Via& via : pcb.nets[net].wiring.vias) add_wiring({{}, {via}}, via.at);

  DisjointSets joined(items.size() + pcb.zones.size());
  for (const Zone& plane : pcb.zones) {
    if (plane.net != net) continue;
    for (const Patch& patch : patches) {
      if (patch.centre && patch.copper.layer == plane.layer && zone_contains(plane, *patch.centre))
        joined.join(patch.item, static_cast<int>(items.size()));
    }
    items.push_back({.planes = {&plane}});
  }
  join_touching(patches, joined);

  for (int item = 0; item < std::ssize(items); ++item) {
    if (joined.find(item) == item) continue;
    Island& island = items[joined.find(item)];
    const Island part = std::exchange(items[item], {});
    island.pads.insert(island.pads.end(), part.pads.begin(), part.pads.end());
    island.wiring.insert(island.wiring.end(), part.wiring.begin(), part.wiring.end());
    island.planes.insert(island.planes.end(), part.planes.begin(), part.planes.end());
  }
  std::erase_if(items, [](const Island& island) { return island.pads.empty() && island.planes.empty(); });
  return items;
}

bool is_off_the_board(const Pcb& pcb, const Island& island) {
  const auto is_on_board = [&](const LayerShape& copper) {
    return std::ranges::any_of(pcb.outline, [&](const std::vector<Point>& ring) {
      return gap(copper.shape, {ring, 0, true}) <= 0;
    });
  };
  return island.wiring.empty() && island.planes.empty() &&
         std::ranges::none_of(island.pads,
                              [&](const Pad* pad) { return std::ranges::any_of(pad->shapes, is_on_board); });
}

}  // namespace wb
