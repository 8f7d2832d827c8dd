// What a piece of fill contains and joins.
#include <algorithm>

#include "copper/fill.hpp"

namespace wb {

FillPiece::FillPiece(const Pcb& pcb, int zone_index, std::vector<std::vector<Point>> rings)
    : zone(zone_index),
      net(pcb.zones[zone].net),
      layer(pcb.zones[zone].layer),
      radius(pcb.zones[zone].min_width / 2),
      core(std::move(rings)),
      box(bounds({core.front(), radius})) {
  std::vector<Box> boxes;
  for (const std::vector<Point>& ring : core) {
    Point from = ring.back();
    for (const Point& to : ring) {
      edges_.emplace_back(from, to);
      boxes.push_back(box_around(from, to));
      from = to;
    }
  }
  edge_tree_ = BoxTree(boxes);
}

bool FillPiece::core_contains(Point point) const {
  if (!box.overlaps({point, point})) return false;
  bool inside = false;
  for (const int edge : edge_tree_.overlapping({point, {box.high.x, point.y}}))
    inside ^= crosses_ray(edges_[edge].first, edges_[edge].second, point);
  return inside;
}

bool FillPiece::has_edge_within(const Shape& shape, Nanometres reach) const {
  return std::ranges::any_of(edge_tree_.overlapping(bounds(shape).grown(reach)), [&](int edge) {
    return gap(edges_[edge].first, edges_[edge].second, shape) <= static_cast<double>(reach);
  });
}

bool FillPiece::joins(const Shape& shape) const {
  return box.overlaps(bounds(shape)) &&
         (has_edge_within(shape, radius / 2) || core_contains(shape.points.front()));
}

bool FillPiece::covers(Point from, Point to) const { return surrounds({{from, to}}); }

bool FillPiece::surrounds(const Shape& shape) const {
  return box.encloses(bounds(shape)) && !has_edge_within(shape, 0) && core_contains(shape.points.front());
}

bool FillPiece::joins(const FillPiece& other) const {
  if (zone == other.zone || layer != other.layer || !box.overlaps(other.box)) return false;
  if (core_contains(other.core.front().front()) || other.core_contains(core.front().front())) return true;
  return std::ranges::any_of(other.edge_tree_.overlapping(box), [&](int edge) {
    return has_edge_within({{other.edges_[edge].first, other.edges_[edge].second}}, 0);
  });
}

}  // namespace wb
