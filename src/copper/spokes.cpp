#include "copper/spokes.hpp"

#include <algorithm>
#include <cmath>

#include "copper/direction.hpp"

namespace wb {
namespace {

// How far it is from the hub to the side of the pad's box, which is grown by `by` and turned like `axis`.
double way_out_of_box(const Pad& pad, int layer, Direction axis, Direction way, Nanometres by) {
  double least = std::numeric_limits<double>::infinity();
  for (int quarter = 0; quarter < 4; ++quarter, axis = axis.turned_90()) {
    const double share = axis.dot(way);
    if (share < 0.01) continue;
    double farthest = 0;
    for (const auto& [on, shape] : pad.shapes) {
      if (on == layer) farthest = std::max(farthest, extent(shape, pad.relief.hub, axis));
    }
    least = std::min(least, (farthest + static_cast<double>(by)) / share);
  }
  return least;
}

}  // namespace

std::vector<SpokePlace> spoke_places(const Pcb& pcb, const Zone& zone, int pad, Nanometres beyond) {
  const Pad& data = pcb.pads[pad];
  const PadRelief& relief = data.relief;
  const auto copper = std::ranges::find(data.shapes, zone.layer, &LayerShape::layer);
  const Nanometres width = std::min(relief.spoke_width.value_or(zone.spoke_width), relief.widest_spoke);
  if (copper == data.shapes.end() || !relief.turn || width < zone.min_width ||
      gap(relief.hub, copper->shape) > 0)
    return {};
  const Nanometres by = relief.gap.value_or(zone.thermal_gap) + beyond;
  const bool is_round = copper->shape.points.size() == 1;
  std::vector<SpokePlace> places;
  Direction way = Direction::at_degrees(*relief.turn);
  for (int quarter = 0; quarter < 4; ++quarter, way = way.turned_90()) {
    const double square_on = way_out_of_box(data, zone.layer, way, way, by);
    const double by_its_sides =
        is_round ? square_on : way_out_of_box(data, zone.layer, long_axis(copper->shape), way, by);
    places.push_back({{pad, relief.hub, way.from(relief.hub, std::max(square_on, by_its_sides))},
                      way.from(relief.hub, std::min(square_on, by_its_sides))});
  }
  return places;
}

void assume_zone_settings(Pcb& pcb) {
  // KiCad's defaults, which few designers exceed.
  constexpr Nanometres space = 508'000;
  constexpr Nanometres min_width = 254'000;
  for (Zone& zone : pcb.zones) {
    zone.clearance = zone.thermal_gap = zone.spoke_width = space;
    zone.min_width = min_width;
  }
  for (Pad& pad : pcb.pads) {
    if (pad.shapes.empty()) continue;
    const Shape& shape = pad.shapes.front().shape;
    pad.relief.hub = middle_of(shape);
    if (!pad.relief.turn) pad.relief.turn = long_axis(shape).degrees();
    pad.relief.widest_spoke = std::llround(2 * depth_in(shape, pad.relief.hub));
  }
}

}  // namespace wb
