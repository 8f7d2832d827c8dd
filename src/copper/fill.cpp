// A zone's fill is all that a disc of its minimum width can cover. So its core is one difference of polygons:
// the outline, shrunk by the disc's radius, less everything in the way, grown by its clearance and that
// radius.
#include "copper/fill.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "copper/direction.hpp"
#include "copper/polygons.hpp"
#include "copper/spokes.hpp"

namespace wb {
namespace {

// For the CAD tool's own drawing of curves, and its rounding.
constexpr Nanometres fill_margin = 12'000;

bool lies_within(const Zone& inner, const Zone& outer) {
  return std::ranges::all_of(inner.outline,
                             [&](Point corner) { return polygon_contains(outer.outline, corner); });
}

// Where the file gives no priorities, a zone inside another must be the first, or it would have no fill.
bool surely_precedes(const Zone& zone, const Zone& other) {
  if (zone.priority && other.priority) return *zone.priority > *other.priority;
  return lies_within(zone, other) && !lies_within(other, zone);
}

// The corners that a chamfer or a fillet may cut off.
void add_cut_corners(const Zone& zone, Nanometres by, Rings& taken) {
  const std::vector<Point>& ring = zone.outline;
  for (std::size_t index = 0; index < ring.size() && zone.corner_size > 0; ++index) {
    const Point corner = ring[index];
    const Point before = ring[(index + ring.size() - 1) % ring.size()];
    const Point after = ring[(index + 1) % ring.size()];
    const Direction back = Direction::between(corner, before);
    const Direction on = Direction::between(corner, after);
    const double half_angle = std::acos(std::clamp(back.dot(on), -1.0, 0.9999)) / 2;
    const double cut = static_cast<double>(zone.corner_size) * std::max(1.0, 1 / std::tan(half_angle));
    add_grown({{corner, back.from(corner, std::min(cut, distance(corner, before) / 2)),
                on.from(corner, std::min(cut, distance(corner, after) / 2))},
               0,
               true},
              by, taken);
  }
}

class ZoneFiller {
 public:
  ZoneFiller(const CopperIndex& index, int zone, const Stop& stop)
      : index_(index),
        pcb_(index.pcb()),
        zone_(pcb_.zones[zone]),
        stop_(stop),
        item_{ItemKind::zone, zone_.net, zone, only_layer(zone_.layer), {zone_.outline, 0, true}},
        inset_(zone_.min_width / 2 + fill_margin) {}

  Fill fill() {
    Rings outline{zone_.outline};
    outline.insert(outline.end(), zone_.windows.begin(), zone_.windows.end());
    add_cut_corners(zone_, inset_, taken_);
    take_other_zones();
    const Rings area = difference(shrunk(outline, inset_), taken_);
    taken_.clear();
    take_items();
    if (stop_.requested()) return {};
    Fill pieces;
    for (Rings& part : connected_parts(difference(area, taken_))) {
      const Box box = bounds({part.front()});
      const bool is_tiny = std::max(box.high.x - box.low.x, box.high.y - box.low.y) < 2 * inset_;
      if (!is_tiny && outline_contains(pcb_, part.front().front()))
        pieces.emplace_back(pcb_, item_.source, std::move(part));
    }
    add_spokes(area, pieces);
    return pieces;
  }

 private:
  // The whole outline of another net's zone is kept clear, since its fill may be larger than we can tell.
  void take_other_zones() {
    for (int index = 0; index < std::ssize(pcb_.zones); ++index) {
      const Zone& other = pcb_.zones[index];
      if (other.layer != zone_.layer || index == item_.source || other.outline.size() < 3) continue;
      const Item item{ItemKind::zone, other.net, index, item_.layers, {other.outline, 0, true}};
      const Nanometres reach = index_.rules().reach(item) + index_.rules().reach(item_);
      if (!bounds(item.shape).grown(reach).overlaps(bounds(item_.shape)) || surely_precedes(zone_, other))
        continue;
      if (other.net != zone_.net) {
        add_grown(item.shape, index_.rules().clearance(item_, item).value_or(Limit{}).value + inset_, taken_);
      } else if (surely_precedes(other, zone_) && !fills_as_much(other)) {
        // That zone fills its own outline in its own way. A rim is left, so that the two still meet.
        const Nanometres rim = inset_ + other.min_width / 2 + 2 * fill_margin;
        std::ranges::move(shrunk({other.outline}, rim), std::back_inserter(taken_));
      }
    }
  }

  bool fills_as_much(const Zone& other) const {
    return other.clearance <= zone_.clearance && other.min_width <= zone_.min_width &&
           other.join == zone_.join && other.thermal_gap <= zone_.thermal_gap && !other.is_hatched;
  }

  std::optional<Nanometres> space_for(const Item& item) const {
    if (item.kind == ItemKind::pad && item.net == zone_.net && !item.is_hole) {
      const Pad& pad = pcb_.pads[item.source];
      const PadJoin join = join_of(zone_, pad);
      if (join == PadJoin::solid) return std::nullopt;
      if (join == PadJoin::thermal) return pad.relief.gap.value_or(zone_.thermal_gap);
      return std::max({zone_.clearance, pcb_.class_of(zone_.net).clearance, pad.clearance.value_or(0)});
    }
    const std::optional<Limit> limit = index_.rules().clearance(item_, item);
    if (!limit) return item.is_hole && item.kind == ItemKind::pad ? bare_hole_space(item) : std::nullopt;
    // Some versions of KiCad keep a zone's own clearance from holes and edges too.
    const bool is_cut = (item.is_hole && item.kind == ItemKind::pad) || item.kind == ItemKind::edge;
    return is_cut ? std::max({limit->value, zone_.clearance, pcb_.class_of(zone_.net).clearance})
                  : limit->value;
  }

  std::optional<Nanometres> bare_hole_space(const Item& hole) const {
    if (pcb_.pads[hole.source].is_plated) return std::nullopt;
    return std::max(zone_.clearance, pcb_.limits.hole_clearance);
  }

  void take_items() {
    const Nanometres reach = index_.rules().reach(item_) + zone_.thermal_gap;
    for (const ItemId id : index_.near(bounds(item_.shape).grown(reach), item_.layers)) {
      const Item& item = index_[id];
      const std::optional<Nanometres> space = space_for(item);
      if (!space) continue;
      if (id % 256 == 0 && stop_.requested()) return;
      const bool has_relief = item.kind == ItemKind::pad && item.net == zone_.net && !item.is_hole;
      if (has_relief && join_of(zone_, pcb_.pads[item.source]) == PadJoin::thermal)
        relieved_.push_back(item.source);
      // A via's hole lies within its copper.
      if (item.is_hole && item.kind == ItemKind::via && is_inside_ring(item, *space)) continue;
      add_grown(item.shape, *space + inset_, taken_);
    }
  }

  bool is_inside_ring(const Item& hole, Nanometres space) const {
    const std::vector<LayerShape>& rings = pcb_.via_types[hole.via_type].shapes;
    const auto ring = std::ranges::find(rings, zone_.layer, &LayerShape::layer);
    return ring != rings.end() && hole.shape.radius + space <= ring->shape.radius + zone_.clearance;
  }

  // Other nets' clearances may trim a spoke, as long as they leave the minimum width along its middle.
  bool is_clear(const Spoke& spoke) const {
    const Shape middle{{spoke.from, spoke.to}, inset_};
    const Box around = bounds(middle).grown(index_.rules().reach(item_));
    return std::ranges::none_of(index_.near(around, item_.layers), [&](ItemId id) {
      const Item& item = index_[id];
      if (item.kind == ItemKind::pad && item.net == zone_.net &&
          join_of(zone_, pcb_.pads[item.source]) != PadJoin::none)
        return false;
      const std::optional<Nanometres> space = space_for(item);
      return space && is_nearer(middle, item.shape, *space);
    });
  }

  void add_spokes(const Rings& area, Fill& pieces) {
    if (relieved_.empty()) return;
    Fill allowed;
    for (Rings& part : connected_parts(area)) allowed.emplace_back(pcb_, item_.source, std::move(part));
    relieved_.erase(std::unique(relieved_.begin(), relieved_.end()), relieved_.end());
    for (const int pad : relieved_) {
      if (stop_.requested()) return;
      for (const SpokePlace& place : spoke_places(pcb_, zone_, pad, inset_ + 2 * curve_error)) {
        const Spoke& spoke = place.spoke;
        const auto reached = std::ranges::find_if(
            pieces, [&](const FillPiece& piece) { return piece.covers(place.tip, spoke.to); });
        const auto holds = [&](const FillPiece& part) { return part.covers(spoke.from, spoke.to); };
        if (reached != pieces.end() && std::ranges::any_of(allowed, holds) && is_clear(spoke))
          reached->spokes.push_back(spoke);
      }
    }
  }

  const CopperIndex& index_;
  const Pcb& pcb_;
  const Zone& zone_;
  const Stop& stop_;
  Item item_;
  Nanometres inset_;  // Of the core, from anything that bounds the fill.
  Rings taken_;
  std::vector<int> relieved_;  // The pads with a thermal gap.
};

// The pieces of the wanted nets' zones, in the zones' order. No fill depends on another.
template <class IsWanted>
Fill fill_zones(const CopperIndex& index, const Stop& stop, const IsWanted& is_wanted) {
  const std::vector<Zone>& zones = index.pcb().zones;
  std::vector<int> wanted;
  for (int zone = 0; zone < std::ssize(zones); ++zone) {
    const Zone& data = zones[zone];
    // Where the lines of a hatch fall is the CAD tool's affair, so nothing may rely on them.
    if (data.outline.size() >= 3 && data.net != no_net && !data.is_hatched && is_wanted(data.net))
      wanted.push_back(zone);
  }
  std::vector<Fill> fills(wanted.size());
  const auto fill_one = [&](std::size_t turn) {
    if (!stop.requested()) fills[turn] = ZoneFiller(index, wanted[turn], stop).fill();
  };
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, wanted.size(), fill_one); });
  Fill pieces;
  for (Fill& fill : fills) std::ranges::move(fill, std::back_inserter(pieces));
  return pieces;
}

}  // namespace

Fill fill_net(const CopperIndex& index, int net, const Stop& stop) {
  return fill_zones(index, stop, [&](int owner) { return owner == net; });
}

std::vector<Fill> fill_nets(const CopperIndex& index, const std::vector<int>& nets, const Stop& stop) {
  std::vector<Fill> of_nets(index.pcb().nets.size());
  for (FillPiece& piece :
       fill_zones(index, stop, [&](int owner) { return std::ranges::count(nets, owner) > 0; }))
    of_nets[index.pcb().zones[piece.zone].net].push_back(std::move(piece));
  return of_nets;
}

Fill fill_board(const Pcb& pcb, const std::vector<Copper>& added, const Stop& stop) {
  if (pcb.zones.empty()) return {};
  const Rulebook rules(pcb);
  const CopperIndex index(rules, board_items(pcb, added));
  return fill_zones(index, stop, [](int /*owner*/) { return true; });
}

PadJoin join_of(const Zone& zone, const Pad& pad) {
  const PadJoin join = pad.relief.join.value_or(zone.join);
  if (join != PadJoin::thermal_if_drilled) return join;
  return pad.hole ? PadJoin::thermal : PadJoin::solid;
}

bool is_plane(const Pcb& pcb, const Zone& zone) {
  return !pcb.layers[zone.layer].carries_wires || (zone.layer > 0 && zone.layer + 1 < std::ssize(pcb.layers));
}

}  // namespace wb
