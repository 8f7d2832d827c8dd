// KiCad gives a track, a via or a drawing that has no net the net of the copper that it touches.
#include <algorithm>
#include <set>
#include <utility>

#include "copper/copper_index.hpp"
#include "formats/kicad/board.hpp"
#include "model/disjoint_sets.hpp"

namespace wb::kicad {
namespace {

bool may_take_net(const Drawing& drawing) {
  return drawing.net == no_net && drawing.part == no_part && !drawing.is_text;
}

// For each loose item, the one net that its cluster touches, or `no_net`.
std::vector<int> nets_touched(const Pcb& pcb, const std::vector<wb::Item>& loose,
                              const std::vector<int>& owners, int count) {
  std::vector<wb::Item> items = loose;
  for (wb::Item& item : board_items(pcb)) {
    if (item.net != no_net && item.is_copper()) items.push_back(std::move(item));
  }
  const Rulebook rules(pcb);
  const CopperIndex index(rules, std::move(items));
  DisjointSets clusters(count);
  std::vector<std::pair<int, int>> touches;
  for (ItemId id = 0; id < std::ssize(loose); ++id) {
    for (const ItemId other : index.near(bounds(loose[id].shape), loose[id].layers)) {
      if (gap(loose[id].shape, index[other].shape) > 0) continue;
      if (other < std::ssize(loose)) {
        clusters.join(owners[id], owners[other]);
      } else {
        touches.emplace_back(owners[id], index[other].net);
      }
    }
  }
  std::vector<std::set<int>> touched(count);
  for (const auto& [owner, net] : touches) touched[clusters.find(owner)].insert(net);
  std::vector<int> nets(count, no_net);
  for (int owner = 0; owner < count; ++owner) {
    const std::set<int>& found = touched[clusters.find(owner)];
    if (found.size() == 1) nets[owner] = *found.begin();
  }
  return nets;
}

}  // namespace

void adopt_loose_copper(Pcb& pcb) {
  // Tracks are numbered first, then vias, then drawings.
  const auto tracks = static_cast<int>(pcb.loose_wiring.tracks.size());
  const int wires = tracks + static_cast<int>(pcb.loose_wiring.vias.size());
  std::vector<wb::Item> loose = wiring_items(pcb, no_net, pcb.loose_wiring, false);
  std::vector<int> owners;
  owners.reserve(loose.size());
  for (const wb::Item& item : loose)
    owners.push_back(item.source + (item.kind == ItemKind::via ? tracks : 0));
  for (int i = 0; i < std::ssize(pcb.drawings); ++i) {
    if (!may_take_net(pcb.drawings[i])) continue;
    loose.push_back({ItemKind::drawing, no_net, i, only_layer(pcb.drawings[i].copper.layer),
                     pcb.drawings[i].copper.shape});
    owners.push_back(wires + i);
  }
  if (loose.empty()) return;

  const std::vector<int> nets =
      nets_touched(pcb, loose, owners, wires + static_cast<int>(pcb.drawings.size()));
  Copper all = std::exchange(pcb.loose_wiring, {});
  const auto wiring_of = [&](int net) -> Copper& {
    return net == no_net ? pcb.loose_wiring : pcb.nets[net].wiring;
  };
  for (int i = 0; i < tracks; ++i) wiring_of(nets[i]).tracks.push_back(std::move(all.tracks[i]));
  for (int i = tracks; i < wires; ++i) wiring_of(nets[i]).vias.push_back(all.vias[i - tracks]);
  for (int i = 0; i < std::ssize(pcb.drawings); ++i) {
    if (may_take_net(pcb.drawings[i])) pcb.drawings[i].net = nets[wires + i];
  }
}

}  // namespace wb::kicad
