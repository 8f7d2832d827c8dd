#include "pcb/lattice/terrain.hpp"

#include <tuple>

#include "copper/polygons.hpp"
#include "copper/spokes.hpp"

namespace wb {
namespace {

// For each step, so they weigh the same against length on any lattice.
constexpr Cost through_pour = step_cost / 8;
constexpr Cost through_plane = 3 * step_cost;
constexpr Cost through_needed_plane = step_cost / 4;
constexpr Cost past_spoke = step_cost / 8;
constexpr Cost along_edge = step_cost / 2;
constexpr Cost across_wiring = 12 * step_cost;
constexpr Cost most_toll = TerrainCost::most_toll;

constexpr Nanometres edge_stand_off = 400'000;

constexpr auto no_edges = [](const Band& /*band*/, Node /*node*/, Heading /*heading*/) {};

// Those that fill first come last, so that they paint over the others.
std::vector<int> zones_in_painting_order(const Pcb& pcb) {
  std::vector<std::tuple<int, double, int>> order;
  for (int index = 0; index < std::ssize(pcb.zones); ++index) {
    const Zone& zone = pcb.zones[index];
    if (zone.net != no_net)
      order.emplace_back(zone.priority.value_or(0), -std::abs(signed_area(zone.outline)), index);
  }
  std::ranges::sort(order);
  std::vector<int> zones(order.size());
  std::ranges::transform(order, zones.begin(), [](const auto& entry) { return std::get<2>(entry); });
  return zones;
}

}  // namespace

Terrain::Terrain(const Lattice& lattice, const Profiles& profiles, const CopperIndex& obstacles,
                 const std::vector<Item>& passable, const PassPlan& plan, const Stop& stop)
    : ground_(lattice.node_count()) {
  const Pcb& pcb = obstacles.pcb();
  add_pours(lattice, pcb, plan.needs_planes ? through_needed_plane : through_plane);
  for (const Zone& zone : pcb.zones) {
    if (!stop.requested()) add_spoke_room(lattice, pcb, zone, commonest_class(pcb).width / 2);
  }
  for (const ItemId id : obstacles.near(lattice.area().grown(edge_stand_off))) {
    const Item& item = obstacles[id];
    if (item.kind != ItemKind::edge && !(item.is_hole && item.net == no_net)) continue;
    if (stop.requested()) return;
    std::vector<Band> bands = profiles.bands_round(item);
    std::erase_if(bands, [](const Band& band) { return band.profile != 0; });
    for (Band& band : bands) band.need += edge_stand_off;
    const auto mark = [&](const Band&, Node node, double) { add_toll(node, no_net, along_edge); };
    lattice.for_each_near(item.shape, bands, mark, no_edges);
  }
  if (plan.has_every_via) add_surface_pads(lattice, profiles, obstacles);
  for (const Item& item : passable) {
    const Box box = bounds(item.shape);
    if (stop.requested()) return;
    if (!box.overlaps(lattice.area().grown(lattice.border * lattice.pitch))) continue;
    const auto mark = [&](const Band& band, Node node, double /*gap*/) {
      const Point at = lattice.point(lattice.position(node));
      const auto times = std::ranges::count_if(plan.avoided, [&](const Box& place) {
        return place.overlaps({at, at});
      });
      // A via is in the way of more than one step of a track is.
      const Cost size = lattice.levels.is_via(band.level) ? 5 : 1;
      add_toll(node, item.net, std::min(most_toll, across_wiring * size * (1 + 2 * times)));
    };
    lattice.for_each_near(item.shape, profiles.bands_round(item), mark, no_edges);
  }
}

void Terrain::add_pours(const Lattice& lattice, const Pcb& pcb, Cost plane_toll) {
  if (pcb.zones.empty()) return;
  for (const int index : zones_in_painting_order(pcb)) {
    const Zone& zone = pcb.zones[index];
    const int level = lattice.levels.of_layer(zone.layer);
    if (level < 0) continue;
    Rings rings{zone.outline};
    rings.insert(rings.end(), zone.windows.begin(), zone.windows.end());
    const TerrainCost ground{zone.net + 1U, !zone.is_hatched,
                             static_cast<std::uint32_t>(is_plane(pcb, zone) ? plane_toll : through_pour)};
    for (const Rectangle& run : lattice.runs_inside(rings)) {
      for (int col = run.left; col <= run.right; ++col) ground_[lattice.node({run.top, col, level})] = ground;
    }
  }
  // A toll that holds on every layer would steer nothing, and only blunt the search's estimates.
  for (std::size_t first = 0; first < ground_.size(); first += lattice.depth) {
    const std::span<TerrainCost> layers(&ground_[first], lattice.levels.layers.size());
    std::uint32_t least = most_toll;
    for (const TerrainCost& ground : layers) least = std::min<std::uint32_t>(least, ground.toll);
    for (TerrainCost& ground : layers) ground.toll -= least;
  }
}

void Terrain::add_spoke_room(const Lattice& lattice, const Pcb& pcb, const Zone& zone,
                             Nanometres track_radius) {
  const int level = lattice.levels.of_layer(zone.layer);
  if (level < 0 || zone.net == no_net || zone.is_hatched) return;
  const Band band{level, 0, zone.min_width / 2 + zone.clearance + track_radius};
  const auto mark = [&](const Band&, Node node, double) {
    TerrainCost& ground = ground_[node];
    if (ground.owner == zone.net + 1U) ground.toll = std::min<Cost>(ground.toll + past_spoke, through_plane);
  };
  for (const int pad : pcb.nets[zone.net].pads) {
    if (join_of(zone, pcb.pads[pad]) != PadJoin::thermal) continue;
    for (const SpokePlace& place : spoke_places(pcb, zone, pad, zone.min_width / 2))
      lattice.for_each_near({{place.spoke.to}}, {&band, 1}, mark, no_edges);
  }
}

// A via in a pad draws off its solder, so it is a last resort.
void Terrain::add_surface_pads(const Lattice& lattice, const Profiles& profiles,
                               const CopperIndex& obstacles) {
  const Pcb& pcb = obstacles.pcb();
  const Nanometres reach = via_radius(pcb, commonest_class(pcb).via) + commonest_class(pcb).clearance / 4;
  std::vector<Band> bands;
  for (int level = lattice.levels.first_via(); level < lattice.levels.count(); ++level) {
    if (profiles.count(level) > 0) bands.push_back({level, 0, reach});
  }
  for (const ItemId id : obstacles.near(lattice.area())) {
    const Item& item = obstacles[id];
    if (item.kind != ItemKind::pad || item.net == no_net || pcb.pads[item.source].hole) continue;
    lattice.for_each_near(
        item.shape, bands, [&](const Band&, Node node, double) { add_toll(node, no_net, most_toll); },
        no_edges);
  }
}

void Terrain::add_toll(Node node, int net, Cost toll) {
  TerrainCost& ground = ground_[node];
  const bool is_crossing = toll >= across_wiring;
  if (is_crossing && ground.owner != net + 1U) {
    // Where two nets' wiring is near, neither passes free.
    ground.owner = ground.toll >= across_wiring ? 0 : net + 1;
    ground.is_pour = 0;
  }
  ground.toll = std::max<Cost>(ground.toll, toll);
}

}  // namespace wb
