// Copper shapes and the distances between them.
#pragma once

#include <vector>

#include "model/copper.hpp"

namespace wb {

// All points within `radius` of a core: a point (a circle), a line (a track, an oval), or a filled polygon.
struct Shape {
  std::vector<Point> points;  // A polygon's first point is not repeated.
  Nanometres radius = 0;
  bool filled = false;

  friend bool operator==(const Shape&, const Shape&) = default;
};

// A bit for each layer, from the top.
using LayerSet = std::uint64_t;
inline constexpr LayerSet all_layers = ~LayerSet{0};
constexpr LayerSet only_layer(int layer) { return LayerSet{1} << layer; }

struct LayerShape {
  int layer = 0;
  Shape shape;
};

struct Box {
  Point low;
  Point high;

  Box grown(Nanometres by) const { return {{low.x - by, low.y - by}, {high.x + by, high.y + by}}; }
  bool overlaps(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
};

Box bounds(const Shape& shape);
Shape moved(Shape shape, Point by);
Shape shape_of(const Box& box);
// The line round a filled shape's core.
Shape rim_of(const Shape& shape);

double distance(Point from, Point to);
double distance_to_segment(Point point, Point from, Point to);
bool polygon_contains(const std::vector<Point>& polygon, Point point);

// The gap to the shape's edge. Where they touch or overlap it is 0 or less, down to minus the radius.
double gap(Point point, const Shape& shape);
double gap(Point from, Point to, const Shape& shape);
double gap(const Shape& first, const Shape& second);

}  // namespace wb
