#include "check/exact_geometry.hpp"

// Boost.Geometry 1.74 includes headers that Boost itself has deprecated.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <algorithm>
#include <boost/geometry.hpp>
#include <limits>

namespace wb {
namespace {

namespace bg = boost::geometry;

using Vertex = bg::model::point<double, 2, bg::cs::cartesian>;
using Segment = bg::model::segment<Vertex>;

Vertex vertex(Point point) { return {static_cast<double>(point.x), static_cast<double>(point.y)}; }

// The edges of the shape's core that may come into the box. A lone point is an edge of no length.
std::vector<Segment> edges_near(const Shape& shape, const Box& box) {
  const std::vector<Point>& points = shape.points;
  const std::size_t count = shape.filled || points.size() == 1 ? points.size() : points.size() - 1;
  std::vector<Segment> edges;
  for (std::size_t i = 0; i < count; ++i) {
    const Point from = points[i];
    const Point to = points[(i + 1) % points.size()];
    const Box around{{std::min(from.x, to.x), std::min(from.y, to.y)},
                     {std::max(from.x, to.x), std::max(from.y, to.y)}};
    if (around.overlaps(box)) edges.emplace_back(vertex(from), vertex(to));
  }
  return edges;
}

bool core_covers(const Shape& shape, Point point) {
  return shape.filled && bounds(shape).overlaps({point, point}) && ring_covers(shape.points, point);
}

}  // namespace

double exact_gap(const Shape& first, const Shape& second, Nanometres reach) {
  const auto radii = static_cast<double>(first.radius + second.radius);
  if (core_covers(first, second.points.front()) || core_covers(second, first.points.front())) return -radii;
  const std::vector<Segment> theirs = edges_near(second, bounds(first).grown(second.radius + reach));
  double least = std::numeric_limits<double>::infinity();
  for (const Segment& edge : edges_near(first, bounds(second).grown(first.radius + reach))) {
    for (const Segment& other : theirs) least = std::min<double>(least, bg::distance(edge, other));
  }
  return least - radii;
}

bool ring_covers(const std::vector<Point>& ring, Point point) {
  if (ring.size() < 3) return false;
  bg::model::ring<Vertex> closed;
  closed.reserve(ring.size() + 1);
  for (const Point& corner : ring) closed.push_back(vertex(corner));
  closed.push_back(vertex(ring.front()));
  return bg::covered_by(vertex(point), closed);
}

}  // namespace wb
