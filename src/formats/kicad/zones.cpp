// Reads pours and rule areas. Inside a footprint too, their corners are on the board.
// KiCad's check passes over a zone on the mask, and so does this.
#include <algorithm>
#include <limits>

#include "formats/kicad/board.hpp"

namespace wb::kicad {
namespace {

constexpr Nanometres default_thermal_size = 500'000;

PadJoin join_of(Item connection) {
  if (connection.has_word("yes")) return PadJoin::solid;
  if (connection.has_word("no")) return PadJoin::none;
  return connection.has_word("thru_hole_only") ? PadJoin::thermal_if_drilled : PadJoin::thermal;
}

// Where the number and the name of an old zone's net disagree, the name holds.
int zone_net(Item item, Nets& nets) {
  const int numbered = nets.of(item);
  return item.find("net_name") ? nets.find(find_text(item, "net_name")).value_or(no_net) : numbered;
}

void read_pour_settings(Item item, Board& board, Zone& zone) {
  // KiCad makes teardrops anew from the tracks, so one in the file may be gone after the next fill.
  const std::optional<Item> attributes = item.find("attr");
  zone.net = attributes && attributes->find("teardrop") ? no_net : zone_net(item, board.nets);
  zone.priority = static_cast<int>(
      std::clamp<double>(find_number(item, "priority").value_or(0), 0, std::numeric_limits<int>::max()));
  zone.clearance = board.settings.zone_clearance;
  if (const std::optional<Item> connection = item.find("connect_pads")) {
    zone.clearance = find_size(*connection, "clearance").value_or(zone.clearance);
    zone.join = join_of(*connection);
  }
  zone.min_width = find_size(item, "min_thickness").value_or(board.settings.zone_min_width);
  const Item fill = item.find("fill").value_or(item);
  zone.thermal_gap = find_size(fill, "thermal_gap").value_or(default_thermal_size);
  zone.spoke_width = find_size(fill, "thermal_bridge_width").value_or(default_thermal_size);
  if (is_one_of(find_text(fill, "smoothing"), {"chamfer", "fillet"}))
    zone.corner_size = find_size(fill, "radius").value_or(0);
  zone.is_hatched = find_text(fill, "mode") == "hatch";
}

}  // namespace

Shape area_with_holes(Line outline, const std::vector<Line>& holes) {
  for (const Line& hole : holes) {
    const auto to_hole = [&](Point corner) { return distance(corner, hole.front()); };
    const auto nearest = std::ranges::min_element(outline, {}, to_hole);
    Line detour = hole;
    detour.insert(detour.end(), {hole.front(), *nearest});
    outline.insert(nearest + 1, detour.begin(), detour.end());
  }
  return {std::move(outline), 0, true};
}

void read_zone(Item item, Board& board) {
  refuse_unknown_settings(item, board);
  Zone zone{.name = find_text(item, "name")};
  for (const Item polygon : item.all("polygon")) {
    Line ring = ring_of(points_in(polygon.need("pts")));
    board.count_points(polygon, ring.size());
    if (ring.size() >= 3)
      (zone.outline.empty() ? zone.outline : zone.windows.emplace_back()) = std::move(ring);
  }
  if (zone.outline.empty()) return;
  const OnLayers on = board.layers.of(item);
  const Shape area = area_with_holes(zone.outline, zone.windows);
  board.areas.push_back({zone.name, id_of(item), {area, on.copper}});
  const std::vector<int> layers = board.layers.each(on.copper);
  board.count_points(item, layers.size() * area.points.size());

  if (const std::optional<Item> keepout = item.find("keepout")) {
    const auto bars = [&](std::string_view kind) { return find_text(*keepout, kind) != "allowed"; };
    const bool is_checked = board.settings.checks("items_not_allowed");
    Keepout barred{.bars_tracks = is_checked && bars("tracks"),
                   .bars_vias = is_checked && bars("vias"),
                   .bars_pours = find_text(*keepout, "copperpour") == "not_allowed",
                   .name = zone.name};
    if (!barred.bars_tracks && !barred.bars_vias && !barred.bars_pours) return;
    for (const int layer : layers) {
      barred.area = {layer, area};
      board.pcb.keepouts.push_back(barred);
    }
    return;
  }
  read_pour_settings(item, board, zone);
  for (const int layer : layers) {
    zone.layer = layer;
    board.pcb.zones.push_back(zone);
  }
}

}  // namespace wb::kicad
