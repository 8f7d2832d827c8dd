#include "pcb/pairs/ports.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "pcb/tidy.hpp"

namespace wb {
namespace {

// Where a track begins to slant toward its lane.
enum class Slant { from_centre, from_tip, after_lead, after_long_lead };

class PortFinder {
 public:
  PortFinder(PairLattice& lattice, const Station& station, int layer, Bearing bearing)
      : lattice_(lattice),
        pair_(lattice.pair()),
        lanes_(lattice.lanes()),
        middle_(station.middle),
        layer_(layer),
        bearing_(bearing),
        forward_(direction_of(bearing)) {
    for (const int net : {0, 1}) {
      const Pad& pad = lattice.board().pcb().pads[station.pads[net]];
      shapes_[net] = &std::ranges::find(pad.shapes, layer, &LayerShape::layer)->shape;
      centres_[net] = gap(pad.centre, *shapes_[net]) < 0 ? pad.centre : middle_of(*shapes_[net]);
    }
  }

  void add_ports(int side, std::vector<Port>& ports) {
    const double first = forward_.aside(middle_, centres_[0]);
    const double second = forward_.aside(middle_, centres_[1]);
    const auto offset = static_cast<double>(lanes_.offset());
    if (side * (first - second) < -offset) return;
    // Midway, with either track straight, and with one track round the other's pad.
    std::set<Nanometres> shifts{0, std::llround(first - side * offset), std::llround(second + side * offset)};
    if (std::abs(first - second) < offset) {
      const double past = extent(*shapes_[0], middle_, forward_.turned_90()) +
                          static_cast<double>(pair_.width + pair_.gap) - offset;
      shifts.insert({std::llround(past), -std::llround(past)});
    }
    for (const Nanometres shift : shifts) {
      for (const Slant slant :
           {Slant::from_centre, Slant::after_lead, Slant::from_tip, Slant::after_long_lead}) {
        if (slant == Slant::from_tip && !pair_.widest_gap) continue;
        std::optional<Port> port =
            fan_out(ahead_of(middle_, bearing_ + 2, static_cast<double>(shift)), side, slant);
        if (!port || !lead_to_lattice(*port)) continue;
        ports.push_back(std::move(*port));
        break;
      }
    }
  }

 private:
  std::vector<Point> fan_of(int net, Point line, int side, Slant slant) const {
    const auto width = static_cast<double>(pair_.width);
    const auto on_lane = [&](double ahead) {
      return lanes_.beside(ahead_of(line, bearing_, ahead), bearing_, side);
    };
    const Point centre = centres_[net];
    const Point abreast = on_lane(forward_.ahead(line, centre));
    const double aside = distance(centre, abreast);
    if (aside < width / 8 && gap(abreast, *shapes_[net]) < 0) return {abreast};
    const double tip = extent(*shapes_[net], centre, forward_);
    // A lane must not run down the side of a long pad, such as a finger of a plug.
    const bool is_finger = gap(abreast, *shapes_[net]) > width / 2 && tip > aside + 4 * width;
    const std::array leads{is_finger ? tip - aside : 0, std::max(0.0, tip - width / 2), tip + width / 2,
                           tip + 2 * static_cast<double>(pair_.width + pair_.gap)};
    const Point bend = ahead_of(centre, bearing_, leads[static_cast<int>(slant)]);
    const Point end = on_lane(forward_.ahead(line, bend) + aside);
    if (slant != Slant::from_tip || gap(bend, *shapes_[net]) >= 0) return {centre, bend, end};
    return {bend, end};
  }

  std::optional<Port> fan_out(Point line, int side, Slant slant) const {
    Port port{.fans = {fan_of(0, line, side, slant), fan_of(1, line, -side, slant)},
              .bearing = bearing_,
              .side = side};
    const double reach =
        std::max(forward_.ahead(line, port.fans[0].back()), forward_.ahead(line, port.fans[1].back()));
    port.centre = {ahead_of(line, bearing_, reach + 10)};
    std::array<double, 2> lengths{};
    for (const int net : {0, 1}) {
      port.fans[net].push_back(lanes_.beside(port.centre[0], bearing_, net == 0 ? side : -side));
      lengths[net] = length_of({.points = port.fans[net]});
    }
    // The difference has to be made up by a meander, which is not coupled either.
    port.cost =
        (1 + uncoupled_weight) * (std::max(lengths[0], lengths[1]) + std::abs(lengths[0] - lengths[1]));
    return fits(port.fans) ? std::optional(std::move(port)) : std::nullopt;
  }

  bool fits(const std::array<std::vector<Point>, 2>& lines) const {
    PairCopper copper;
    for (const int net : {0, 1}) copper[net].tracks = {{layer_, pair_.width, straightened(lines[net])}};
    return keeps_apart(lattice_.board().rules(), pair_, copper) && has_room(lattice_.board(), pair_, copper);
  }

  // Straight on to one of the first free nodes. Where a slight jog would widen the gap, a larger one does
  // not.
  bool lead_to_lattice(Port& port) const {
    constexpr Nanometres longest_lead = 3'000'000;
    const Point start = port.centre[0];
    for (const int line : {0, 1, -1}) {
      int tries = line == 0 || pair_.widest_gap ? 2 : 0;
      for (Nanometres lead = 0; lead < longest_lead && tries > 0; lead += lattice_.pitch()) {
        const Point aim = stepped(stepped(start, bearing_, lead), bearing_ + 1, line * lattice_.pitch());
        port.node = lattice_.nearest(aim, layer_);
        port.centre = jog_between(start, lattice_.point_of(port.node));
        if (port.centre.empty() || lattice_.toll(port.node) == 0) continue;
        --tries;
        const auto first = lanes_.along(port.centre, port.side);
        const auto second = lanes_.along(port.centre, -port.side);
        if (!first || !second || !fits({*first, *second})) continue;
        const int toll = lattice_.toll(port.node);
        port.cost += (toll - 1) * length_of({.points = port.fans[0]}) +
                     toll * length_of({.points = port.centre}) +
                     static_cast<double>(port.centre.size() > 2 ? lanes_.offset() : 0);
        return true;
      }
    }
    return false;
  }

  // Empty if the node is too near.
  std::vector<Point> jog_between(Point start, Point node) const {
    const auto spare = static_cast<double>(lanes_.offset()) / 2;
    const Nanometres aside = steps_aside(start, bearing_, node);
    const Point jog_end = ahead_of(node, bearing_, aside == 0 ? 0 : -spare);
    const Point jog = stepped(jog_end, bearing_ + (aside > 0 ? 1 : -1), -std::abs(aside));
    return forward_.ahead(start, jog) < spare ? std::vector<Point>{}
                                              : corners_of({start, jog, jog_end, node});
  }

  PairLattice& lattice_;
  const DiffPair& pair_;
  const Lanes& lanes_;
  Point middle_;
  int layer_;
  Bearing bearing_;
  Direction forward_;
  std::array<const Shape*, 2> shapes_{};
  std::array<Point, 2> centres_;
};

}  // namespace

std::vector<Port> ports_of(PairLattice& lattice, const Station& station) {
  std::vector<Port> ports;
  for (int layer = 0; layer <= lattice.whole().high.layer; ++layer) {
    if ((station.layers & only_layer(layer)) == 0 || !lattice.carries(layer)) continue;
    for (Bearing bearing = 0; bearing < bearing_count; ++bearing) {
      for (const int side : {1, -1}) PortFinder(lattice, station, layer, bearing).add_ports(side, ports);
    }
  }
  return ports;
}

}  // namespace wb
