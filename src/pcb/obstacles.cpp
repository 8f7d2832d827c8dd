#include "pcb/obstacles.hpp"

#include "pcb/lattice.hpp"

namespace wb {
namespace {

// A long slanting segment has a large box with little in it, so it goes in as several.
void add_in_pieces(std::vector<Obstacle>& obstacles, Obstacle segment) {
  constexpr Nanometres most_slant = 4'000'000;
  const Point from = segment.shape.points[0];
  const Point span{segment.shape.points[1].x - from.x, segment.shape.points[1].y - from.y};
  const Nanometres count =
      std::min<Nanometres>(1 + std::min(std::abs(span.x), std::abs(span.y)) / most_slant, 64);
  const auto along = [&](Nanometres piece) {
    return Point{from.x + span.x * piece / count, from.y + span.y * piece / count};
  };
  for (Nanometres piece = 0; piece < count; ++piece) {
    segment.shape.points = {along(piece), along(piece + 1)};
    obstacles.push_back(segment);
  }
}

std::vector<Obstacle> obstacles_of(const Pcb& pcb, int net, const Copper& copper) {
  const Nanometres clearance = pcb.class_of(net).clearance;
  std::vector<Obstacle> obstacles;
  for (auto& [layer, shape] : shapes_of(pcb, {copper.tracks, {}}))
    add_in_pieces(obstacles, {layer, std::move(shape), net, clearance});
  for (auto& [layer, shape] : shapes_of(pcb, {{}, copper.vias})) {
    obstacles.push_back({.layer = layer,
                         .shape = std::move(shape),
                         .net = net,
                         .clearance = clearance,
                         .own_via_gap = clearance});
  }
  return obstacles;
}

}  // namespace

std::vector<Obstacle> fixed_obstacles(const Pcb& pcb) {
  std::vector<Obstacle> obstacles = obstacles_of(pcb, no_net, pcb.loose_wiring);
  for (int net = 0; net < std::ssize(pcb.nets); ++net) {
    std::ranges::move(obstacles_of(pcb, net, pcb.nets[net].wiring), std::back_inserter(obstacles));
  }
  for (const Pad& pad : pcb.pads) {
    const Nanometres clearance = pcb.class_of(pad.net).clearance;
    // Two holes need a wall between them. Beside a surface pad a via only has to stay out of the solder.
    const Nanometres own_via_gap = pad.shapes.size() > 1 ? clearance : clearance / 4;
    for (const auto& [layer, shape] : pad.shapes) {
      obstacles.push_back({.layer = layer,
                           .shape = shape,
                           .net = pad.net,
                           .clearance = clearance,
                           .own_via_gap = own_via_gap});
    }
  }
  for (const auto& [area, bars_tracks, bars_vias, bars_pours, name] : pcb.keepouts) {
    obstacles.push_back({area.layer, area.shape, no_net, 0, bars_tracks, bars_vias});
  }
  for (const std::vector<Point>& ring : pcb.outline) {
    for (std::size_t index = 0; index < ring.size(); ++index) {
      add_in_pieces(
          obstacles,
          {every_layer, {{ring[index], ring[(index + 1) % ring.size()]}}, no_net, pcb.edge_clearance});
    }
  }
  return obstacles;
}

}  // namespace wb
