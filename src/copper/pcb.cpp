#include "copper/pcb.hpp"

#include <algorithm>

namespace wb {

std::vector<int> nets_to_route(const Pcb& pcb) {
  std::vector<int> nets;
  for (std::size_t net = 0; net < pcb.nets.size(); ++net) {
    if (pcb.nets[net].is_chosen && pcb.nets[net].pads.size() >= 2) nets.push_back(static_cast<int>(net));
  }
  return nets;
}

bool zone_contains(const Zone& zone, Point point) {
  const auto contains = [&](const std::vector<Point>& ring) { return polygon_contains(ring, point); };
  return contains(zone.outline) && std::none_of(zone.windows.begin(), zone.windows.end(), contains);
}

bool outline_contains(const Pcb& pcb, Point point) {
  const auto contains = [&](const std::vector<Point>& ring) { return polygon_contains(ring, point); };
  return std::count_if(pcb.outline.begin(), pcb.outline.end(), contains) % 2 == 1;
}

std::vector<LayerShape> shapes_of(const Pcb& pcb, const Copper& copper) {
  std::vector<LayerShape> shapes;
  for (const Track& track : copper.tracks) {
    for (std::size_t i = 1; i < track.points.size(); ++i) {
      shapes.push_back({track.layer, {{track.points[i - 1], track.points[i]}, track.width / 2}});
    }
  }
  for (const Via& via : copper.vias) {
    for (const auto& [layer, shape] : pcb.via_types[via.type].shapes)
      shapes.push_back({layer, moved(shape, via.at)});
  }
  return shapes;
}

}  // namespace wb
