#include "pcb/pairs/pair_lattice.hpp"

#include <algorithm>
#include <cmath>

#include "copper/fill.hpp"
#include "pcb/lattice/plan.hpp"

namespace wb {
namespace {

constexpr double most_pair_nodes = 300'000;
constexpr Nanometres way_out_of_pad = 600'000;  // Other nets' pads need this to escape, a pair's twice.
constexpr int toll_before_pad = 3;

int layer_toll(const Pcb& pcb, const DiffPair& pair, int layer) {
  constexpr int cutting_plane = 3;
  constexpr int not_asked = 30;
  const NetClass& first = pcb.class_of(pair.nets[0]);
  const NetClass& second = pcb.class_of(pair.nets[1]);
  if (!pcb.layers[layer].carries_wires || (first.layers & second.layers & only_layer(layer)) == 0) return 0;
  if ((first.asked_layers & second.asked_layers & only_layer(layer)) == 0) {
    const auto is_on_it = [&](const Station& station) { return (station.layers & only_layer(layer)) != 0; };
    return std::ranges::any_of(pair.stations, is_on_it) ? not_asked : 0;
  }
  const auto is_plane_there = [&](const Zone& zone) { return zone.layer == layer && is_plane(pcb, zone); };
  return std::ranges::any_of(pcb.zones, is_plane_there) ? cutting_plane : 1;
}

}  // namespace

Position node_ahead(Position at, Bearing bearing, int strides) {
  const Point unit = unit_step(bearing);
  return {at.row + static_cast<int>(unit.y) * strides, at.col + static_cast<int>(unit.x) * strides, at.layer};
}

PairLattice::PairLattice(const CopperIndex& board, const DiffPair& pair, const Box& area, Point anchor)
    : board_(board), pair_(pair), lanes_(pair, board.pcb().resolution) {
  const int layers = static_cast<int>(board.pcb().layers.size());
  const double surface =
      static_cast<double>(area.high.x - area.low.x) * static_cast<double>(area.high.y - area.low.y);
  pitch_ = std::max<Nanometres>(lanes_.offset() * 3 / 4,
                                std::llround(std::sqrt(surface * layers / most_pair_nodes)));
  origin_ = {anchor.x - (anchor.x - area.low.x) / pitch_ * pitch_,
             anchor.y - (anchor.y - area.low.y) / pitch_ * pitch_};
  whole_ = {{}, nearest(area.high, layers - 1)};
  tolls_.assign(index_of(whole_.high) + 1, -1);
  for (int layer = 0; layer < layers; ++layer) layer_tolls_.push_back(layer_toll(board.pcb(), pair, layer));
  for (Bearing bearing = 0; bearing < bearing_count; ++bearing) {
    for (const int side : {-1, 1})
      changes_.push_back(layer_changes(board.rules(), pair, pitch_, bearing, side));
  }
}

std::size_t PairLattice::index_of(const Position& at) const {
  return (static_cast<std::size_t>(at.layer) * (whole_.high.row + 1) + at.row) * (whole_.high.col + 1) +
         at.col;
}

Position PairLattice::position_of(std::size_t index) const {
  const int cols = whole_.high.col + 1;
  const int rows = whole_.high.row + 1;
  const auto line = static_cast<int>(index) / cols;
  return {line % rows, static_cast<int>(index) % cols, line / rows};
}

Position PairLattice::nearest(Point point, int layer) const {
  const auto strides = [&](Nanometres length) {
    return static_cast<int>(std::llround(static_cast<double>(length) / static_cast<double>(pitch_)));
  };
  return {strides(point.y - origin_.y), strides(point.x - origin_.x), layer};
}

// A probe keeps clear of the pair's own pads and wires too.
int PairLattice::toll_of(const Item& probe) const {
  const Pcb& pcb = board_.pcb();
  const Rulebook& rules = board_.rules();
  std::optional<Item> twin;
  if (rules.net_groups()[pair_.nets[0]] != rules.net_groups()[pair_.nets[1]])
    twin.emplace(probe).net = pair_.nets[1];
  const Nanometres reach = std::max({rules.reach(probe), twin ? rules.reach(*twin) : 0, 2 * way_out_of_pad});
  int toll = 1;
  for (const ItemId id : board_.near(bounds(probe.shape).grown(reach + safety_margin), probe.layers)) {
    const Item& other = board_[id];
    if (is_too_near(rules, probe, other, no_net) || (twin && is_too_near(rules, *twin, other, no_net)))
      return 0;
    const bool needs_way_out = other.kind == ItemKind::pad && other.net != no_net &&
                               !pcb.pads[other.source].hole && pcb.nets[other.net].pads.size() > 1 &&
                               std::ranges::count(pair_.nets, other.net) == 0;
    if (toll > 1 || !needs_way_out) continue;
    if (is_nearer(probe.shape, other.shape, way_out_of_pad * (pcb.nets[other.net].partner == no_net ? 1 : 2)))
      toll = toll_before_pad;
  }
  return toll;
}

int PairLattice::toll(const Position& at) {
  if (!whole_.covers(at) || !carries(at.layer)) return 0;
  std::int8_t& known = tolls_[index_of(at)];
  if (known >= 0) return known;
  // The disc covers the outer lane's corners, and what lies between two nodes.
  const Nanometres half = lanes_.offset() * 13 / 12 + pair_.width / 2;
  const Nanometres radius =
      half + pitch_ * pitch_ / (4 * (half + board_.pcb().class_of(pair_.nets[0]).clearance));
  Item probe = segment_item(pair_.nets[0], at.layer, pair_.width, point_of(at), point_of(at));
  const bool is_barred = !board_.pcb().custom_rules.empty() && board_.rules().objection(probe);
  probe.shape = {{point_of(at)}, radius};
  probe.is_probe = true;
  known = static_cast<std::int8_t>(is_barred ? 0 : toll_of(probe) * layer_tolls_[at.layer]);
  return known;
}

int PairLattice::via_toll(const Via& via) {
  constexpr Nanometres grain = 16;  // Far less than the safety margin.
  const auto [known, is_new] =
      via_tolls_.try_emplace(via.at.x / grain * (Nanometres{1} << 32) + via.at.y / grain, 1);
  if (!is_new) return known->second;
  for (Item& item : via_items(board_.pcb(), pair_.nets[0], via)) {
    const bool is_barred = !board_.pcb().custom_rules.empty() && board_.rules().objection(item);
    item.is_probe = true;
    const int toll = is_barred ? 0 : toll_of(item);
    if (toll == 0) return known->second = 0;
    known->second = std::max(toll, known->second);
  }
  return known->second;
}

int PairLattice::via_toll(const LayerChange& change, Point at) {
  const auto toll_for = [&](int net) {
    return via_toll(
        {{at.x + change.before[net].back().x, at.y + change.before[net].back().y}, change.via_type});
  };
  const int first = toll_for(0);
  return first == 0 || toll_for(1) == 0 ? 0 : std::max(first, toll_for(1));
}

bool PairLattice::has_room_for_a_via(const Position& at) {
  return !changes_.front().empty() && via_toll({point_of(at), changes_.front().front().via_type}) > 0;
}

}  // namespace wb
