#include "copper/coupling.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "copper/direction.hpp"
#include "copper/net_length.hpp"

namespace wb {
namespace {

constexpr double parallel_chords = 0.25;

double sine_between(const Item& first, const Item& second) {
  return std::abs(Direction::between(first.shape.points[0], first.shape.points[1])
                      .turned_90()
                      .dot(Direction::between(second.shape.points[0], second.shape.points[1])));
}

// To KiCad, two lines are parallel if they do not meet within the range of its 32-bit coordinates.
bool never_meet(const std::vector<Point>& one, const std::vector<Point>& other) {
  constexpr double farthest = 2'147'483'647;
  const Direction along = Direction::between(one[0], one[1]);
  const Direction across = Direction::between(other[0], other[1]).turned_90();
  const double sine = across.dot(along);
  const double apart = across.ahead(one[0], other[0]);
  const auto is_beyond = [&](Nanometres start, double share) {
    return std::abs(static_cast<double>(start) * sine + share * apart) >= farthest * std::abs(sine);
  };
  return is_beyond(one[0].x, along.x) || is_beyond(one[0].y, along.y);
}

Point across_from(const Facing& facing, Point point) {
  return nearest_on_segment(point, facing.second.shape.points[0], facing.second.shape.points[1]);
}

// Wiring that touches the stretch's ends does not count, nor a pad that either segment leaves.
bool is_parted_at(const CopperIndex& board, const Facing& facing, Point end) {
  const std::array corners{facing.from, facing.to, across_from(facing, facing.from),
                           across_from(facing, facing.to)};
  const Shape across{{end, across_from(facing, end)}};
  return std::ranges::any_of(board.near(bounds(across), facing.first.layers), [&](ItemId id) {
    const Item& item = board[id];
    const auto holds = [&](Point point) { return gap(point, item.shape) <= 0; };
    const auto is_left_by = [&](const Item& segment) {
      return holds(segment.shape.points[0]) != holds(segment.shape.points[1]);
    };
    if (!item.is_copper() || gap(across, item.shape) > 0) return false;
    if (item.is_wiring()) return std::ranges::none_of(corners, holds);
    return item.kind != ItemKind::pad || (!is_left_by(facing.first) && !is_left_by(facing.second));
  });
}

}  // namespace

std::optional<Facing> facing_of(const Item& first, const Item& second, double most_sine) {
  constexpr double shortest = 2;
  const std::vector<Point>& one = first.shape.points;
  const std::vector<Point>& other = second.shape.points;
  if (first.layers != second.layers) return std::nullopt;
  if (sine_between(first, second) > most_sine && !never_meet(one, other)) return std::nullopt;
  const Direction along = Direction::between(one[0], one[1]);
  const auto [low, high] = std::minmax({along.ahead(one[0], other[0]), along.ahead(one[0], other[1])});
  const double from = std::max(low, 0.0);
  const double to = std::min(high, distance(one[0], one[1]));
  if (to - from < shortest) return std::nullopt;
  Facing facing{first, second, along.from(one[0], from), along.from(one[0], to)};
  facing.gap = std::llround(std::min(distance_to_segment(facing.from, other[0], other[1]),
                                     distance_to_segment(facing.to, other[0], other[1]))) -
               first.shape.radius - second.shape.radius;
  return facing;
}

std::vector<Facing> facings_of(const CopperIndex& board, int first_net, const Copper& first, int second_net,
                               const Copper& second) {
  const Pcb& pcb = board.pcb();
  // A coarse file rounds short segments out of line.
  const double rounding = pcb.resolution.step() > 1 ? 0.01 : 0;
  const std::vector<Item> others = wiring_items(pcb, second_net, {second.tracks, {}});
  std::vector<Facing> facings;
  for (const Item& one : wiring_items(pcb, first_net, {first.tracks, {}})) {
    for (const Item& other : others) {
      const int arcs = int{is_arc(first.tracks[one.source])} + int{is_arc(second.tracks[other.source])};
      if (arcs == 1) continue;
      std::optional<Facing> facing = facing_of(one, other, arcs == 2 ? parallel_chords : rounding);
      if (!facing) continue;
      const int partings =
          int{is_parted_at(board, *facing, facing->from)} + int{is_parted_at(board, *facing, facing->to)};
      if (partings == 2) continue;
      facing->is_of_arcs = arcs == 2;
      facing->is_surely_coupled = partings == 0;
      facings.push_back(std::move(*facing));
    }
  }
  return facings;
}

}  // namespace wb
