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

}  // namespace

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

ObstacleIndex::ObstacleIndex(const Pcb& pcb, const std::vector<Obstacle>& fixed)
    : pcb_(pcb),
      area_(board_bounds(pcb)),
      bin_size_(std::max<Nanometres>(1'500'000,
                                     std::max(area_.high.x - area_.low.x, area_.high.y - area_.low.y) / 256)),
      bins_across_((area_.high.x - area_.low.x) / bin_size_ + 1),
      bins_(bins_across_ * ((area_.high.y - area_.low.y) / bin_size_ + 1)),
      new_entries_(pcb.nets.size()) {
  for (const Obstacle& obstacle : fixed) {
    if (obstacle.bars_tracks) add(obstacle);
  }
}

template <typename Visit>
void ObstacleIndex::for_each_bin(const Box& box, Visit visit) const {
  const auto col = [&](Nanometres x) {
    return (std::clamp(x, area_.low.x, area_.high.x) - area_.low.x) / bin_size_;
  };
  const auto row = [&](Nanometres y) {
    return (std::clamp(y, area_.low.y, area_.high.y) - area_.low.y) / bin_size_;
  };
  for (Nanometres y = row(box.low.y); y <= row(box.high.y); ++y) {
    for (Nanometres x = col(box.low.x); x <= col(box.high.x); ++x) visit(y * bins_across_ + x);
  }
}

int ObstacleIndex::add(Obstacle obstacle) {
  const int index = static_cast<int>(entries_.size());
  const Box box = bounds(obstacle.shape).grown(obstacle.clearance);
  entries_.push_back({std::move(obstacle), box});
  for_each_bin(box, [&](std::size_t bin) { bins_[bin].push_back(index); });
  return index;
}

void ObstacleIndex::set_new_copper(int net, const Copper& copper) {
  for (const int index : std::exchange(new_entries_[net], {})) {
    for_each_bin(entries_[index].box, [&](std::size_t bin) { std::erase(bins_[bin], index); });
  }
  for (Obstacle& obstacle : obstacles_of(pcb_, net, copper))
    new_entries_[net].push_back(add(std::move(obstacle)));
}

bool ObstacleIndex::fits(int net, int layer, const std::vector<Point>& points, Nanometres margin) const {
  for (std::size_t index = 1; index < points.size(); ++index) {
    if (!segment_fits(net, layer, points[index - 1], points[index], margin)) return false;
  }
  return true;
}

bool ObstacleIndex::segment_fits(int net, int layer, Point from, Point to, Nanometres margin) const {
  const NetClass& rules = pcb_.class_of(net);
  const Nanometres radius = (rules.width + 1) / 2 + margin;
  const Box box = bounds({{from, to}, radius + rules.clearance});
  const auto is_in_the_way = [&](int index) {
    const auto& [obstacle, its_box] = entries_[index];
    if (obstacle.net == net || (obstacle.layer != layer && obstacle.layer != every_layer) ||
        !its_box.overlaps(box))
      return false;
    return gap(from, to, obstacle.shape) <
           static_cast<double>(radius + std::max(rules.clearance, obstacle.clearance));
  };
  bool free = true;
  for_each_bin(box, [&](std::size_t bin) { free = free && std::ranges::none_of(bins_[bin], is_in_the_way); });
  return free;
}

}  // namespace wb
