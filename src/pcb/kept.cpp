#include "pcb/kept.hpp"

#include <bit>
#include <unordered_map>

#include "model/text.hpp"
#include "pcb/tidy.hpp"

namespace wb {
namespace {

bool has_loose_wire(const Pcb& pcb, int net, const Copper& copper, std::span<const FillPiece> fill) {
  const Joins joins(pcb, net, copper, fill);
  DisjointSets groups = joins.groups();
  // For a track, which of its two ends are held. For a via, on which layers.
  std::vector<LayerSet> held(joins.parts().size());
  const auto note = [&](int part, int other, LayerSet layers) {
    const Joins::Part& own = joins.parts()[part];
    const Joins::Part& holder = joins.parts()[other];
    if (own.kind == ItemKind::via) held[part] |= layers;
    if (own.kind != ItemKind::track || !own.is_new) return;
    const Track& track = copper.tracks[own.source];
    for (const int end : {0, 1}) {
      const Shape cap{{end == 0 ? track.points.front() : track.points.back()}, track.width / 2};
      const auto holds = [&](const Item& item) {
        return (item.layers & layers) != 0 && is_nearer(cap, item.shape, 0);
      };
      if (holder.kind == ItemKind::zone ? fill[holder.source].joins(cap)
                                        : std::ranges::any_of(holder.copper, holds))
        held[part] |= only_layer(end);
    }
  };
  for (const auto& [first, second, layers] : joins.links()) {
    note(first, second, layers);
    note(second, first, layers);
  }
  for (int part = 0; part < std::ssize(held); ++part) {
    if (joins.parts()[part].is_new &&
        (std::popcount(held[part]) < 2 || !joins.parts()[groups.find(part)].must_join))
      return true;
  }
  return false;
}

}  // namespace

void lay_earlier_wires(Wiring& wiring, const Routing& earlier) {
  const Pcb& pcb = wiring.pcb();
  std::unordered_map<std::string_view, const Copper*> by_name;
  for (const NetResult& net : earlier.nets) by_name[net.name] = &net.copper;
  const Box near_board = Box{}.grown(20'000'000'000);
  const auto is_near = [&](Point point) { return near_board.overlaps({point, point}); };
  for (const int net : nets_to_route(pcb)) {
    const auto found = by_name.find(valid_utf8(pcb.nets[net].name));
    if (found == by_name.end()) continue;
    Copper copper = *found->second;
    std::erase_if(copper.tracks, [&](const Track& track) {
      return track.layer < 0 || track.layer >= std::ssize(pcb.layers) || track.points.size() < 2 ||
             track.width <= 0 || !is_near({track.width, 0}) || !std::ranges::all_of(track.points, is_near);
    });
    std::erase_if(copper.vias, [&](const Via& via) {
      return via.type < 0 || via.type >= std::ssize(pcb.via_types) || !is_near(via.at);
    });
    wiring.set(net, std::move(copper));
  }
}

void drop_loose_wires(Wiring& wiring, const Survey& survey) {
  const Pcb& pcb = wiring.pcb();
  for (const int net : nets_to_route(pcb)) {
    const std::span<const FillPiece> fill = survey.fill_of(net);
    if (has_loose_wire(pcb, net, wiring.of(net), fill))
      wiring.set(net, pruned(pcb, net, wiring.of(net), fill, fill));
  }
}

}  // namespace wb
