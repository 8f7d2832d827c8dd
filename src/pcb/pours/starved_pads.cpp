#include <algorithm>

#include "copper/direction.hpp"
#include "pcb/lattice/plan.hpp"
#include "pcb/pours/pours.hpp"

namespace wb {
namespace {

constexpr double longest_beyond_gap = 1'800'000;
constexpr double feed_step = 50'000;

class PadFeeder {
 public:
  PadFeeder(const Wiring& wiring, int pad, const Zone& zone, std::vector<const FillPiece*> pieces)
      : index_(wiring.index()), pad_(wiring.pcb().pads[pad]), zone_(zone), pieces_(std::move(pieces)) {
    const auto copper = std::ranges::find(pad_.shapes, zone.layer, &LayerShape::layer);
    if (copper == pad_.shapes.end()) return;
    shape_ = &copper->shape;
    for (const FillPiece* piece : pieces_) {
      for (const Spoke& spoke : piece->spokes) {
        if (spoke.pad == pad) taken_.push_back({{spoke.from, spoke.to}});
      }
    }
    // A segment from the pad into the fill counts as a spoke.
    for (const ItemId id : index_.near(bounds(*shape_), only_layer(zone.layer))) {
      const Item& item = index_[id];
      if (item.kind != ItemKind::track || item.net != pad_.net) continue;
      const std::vector<Point>& ends = item.shape.points;
      for (const auto& [from, to] : {std::pair(ends[0], ends[1]), std::pair(ends[1], ends[0])}) {
        if (depth_in(*shape_, from) > 0 && is_in_fill(to)) taken_.push_back({{from, to}});
      }
    }
  }

  // A pad with no spoke at all is not starved, so it is given all that it needs or nothing.
  std::vector<Track> tracks() {
    const int least = index_.pcb().limits.least_spokes;
    const bool had_none = taken_.empty();
    std::vector<Track> added;
    while (shape_ != nullptr && std::ssize(taken_) < least) {
      std::optional<Track> track = shortest_feed();
      if (!track) return had_none ? std::vector<Track>{} : added;
      taken_.push_back({track->points});
      added.push_back(std::move(*track));
    }
    return had_none && !is_doubtful() ? std::vector<Track>{} : added;
  }

 private:
  bool is_in_fill(Point point) const {
    return std::ranges::any_of(pieces_, [&](const FillPiece* piece) { return piece->core_contains(point); });
  }

  // The CAD tool's fill is a little larger than ours, and may have made a spoke where ours has none.
  bool is_doubtful() const {
    return std::min(pad_.relief.spoke_width.value_or(zone_.spoke_width), pad_.relief.widest_spoke) >=
           zone_.min_width;
  }

  // From the pad's middle, or from one side of it where a spoke has the only way out.
  std::optional<Track> shortest_feed() const {
    const Point middle = middle_of(*shape_);
    const SizeRange widths = index_.rules().width(segment_item(pad_.net, zone_.layer, 0, middle, middle));
    const Nanometres width = index_.pcb().resolution.rounded_up(widths.usual);
    std::optional<Track> best;
    for (const bool is_central : {true, false}) {
      Direction way = long_axis(*shape_);
      for (int turn = 0; turn < 8; ++turn, way = way.turned_45()) {
        for (const Direction aside : {way.turned_90(), way.turned_90().reversed()}) {
          const double shift =
              is_central ? 0 : extent(*shape_, middle, aside) - 0.55 * static_cast<double>(width);
          const std::optional<Track> track = feed_along(aside.from(middle, shift), way, width);
          if (track && (!best || length_of(*track) < length_of(*best))) best = track;
          if (is_central) break;
        }
      }
      if (best) break;
    }
    return best;
  }

  std::optional<Track> feed_along(Point from, Direction way, Nanometres width) const {
    const Resolution& resolution = index_.pcb().resolution;
    if (depth_in(*shape_, from) <= 0) return std::nullopt;
    const double first =
        extent(*shape_, from, way) + static_cast<double>(pad_.relief.gap.value_or(zone_.thermal_gap)) / 2;
    for (int step = 0; step * feed_step < longest_beyond_gap; ++step) {
      const Point end = resolution.rounded(way.from(from, first + step * feed_step));
      if (!is_in_fill(end)) continue;
      // One that lay on a spoke would add no copper.
      const auto is_on = [&](const Shape& spoke) {
        return std::abs(Direction::between(spoke.points[0], spoke.points[1]).aside(spoke.points[0], end)) <
                   0.75 * static_cast<double>(width) &&
               Direction::between(spoke.points[0], spoke.points[1]).dot(way) > 0;
      };
      const Track track{zone_.layer, width, {resolution.rounded(from), end}};
      if (std::ranges::any_of(taken_, is_on) || !index_.fits(pad_.net, track, safety_margin)) break;
      return track;
    }
    return std::nullopt;
  }

  const CopperIndex& index_;
  const Pad& pad_;
  const Zone& zone_;
  std::vector<const FillPiece*> pieces_;
  const Shape* shape_ = nullptr;
  std::vector<Shape> taken_;  // The middle lines of its spokes.
};

// The pieces of the zone that lead somewhere. The CAD tool does not count a spoke to a piece that holds
// nothing else.
std::vector<const FillPiece*> live_pieces(const Joins& joins, std::span<const FillPiece> fill, int zone) {
  std::vector<int> neighbour(joins.parts().size(), -1);
  std::vector<const FillPiece*> pieces;
  for (const auto& [piece, other, layers] : joins.links()) {
    const Joins::Part& part = joins.parts()[piece];
    if (part.kind != ItemKind::zone || fill[part.source].zone != zone) continue;
    const bool is_second = neighbour[piece] >= 0 && neighbour[piece] != other;
    if (is_second && (pieces.empty() || pieces.back() != &fill[part.source]))
      pieces.push_back(&fill[part.source]);
    neighbour[piece] = other;
  }
  return pieces;
}

}  // namespace

void feed_starved_pads(Wiring& wiring, int net, std::span<const FillPiece> fill) {
  const Pcb& pcb = wiring.pcb();
  Copper copper = wiring.of(net);
  const Joins joins(pcb, net, copper, fill);
  for (int index = 0; index < std::ssize(pcb.zones); ++index) {
    const Zone& zone = pcb.zones[index];
    const LayerSet allowed = pcb.class_of(net).layers & pcb.class_of(net).asked_layers;
    // Where the file does not say how a zone is filled, it is not known what is starved.
    if (zone.net != net || !zone.priority || (allowed & only_layer(zone.layer)) == 0) continue;
    const std::vector<const FillPiece*> pieces = live_pieces(joins, fill, index);
    for (const int pad : pcb.nets[net].pads) {
      if (pieces.empty() || join_of(zone, pcb.pads[pad]) != PadJoin::thermal) continue;
      std::ranges::move(PadFeeder(wiring, pad, zone, pieces).tracks(), std::back_inserter(copper.tracks));
    }
  }
  wiring.set(net, std::move(copper));
}

}  // namespace wb
