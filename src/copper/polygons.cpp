#include "copper/polygons.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <polyclipping/clipper.hpp>
#include <span>

namespace wb {
namespace {

namespace clip = ClipperLib;

clip::Paths paths_of(const Rings& rings) {
  clip::Paths paths(rings.size());
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    paths[ring].reserve(rings[ring].size());
    for (const Point& point : rings[ring]) paths[ring].emplace_back(point.x, point.y);
  }
  return paths;
}

void add_rings(const clip::Paths& paths, Rings& rings) {
  for (const clip::Path& path : paths) {
    std::vector<Point>& ring = rings.emplace_back();
    ring.reserve(path.size());
    for (const clip::IntPoint& point : path) ring.push_back({point.X, point.Y});
  }
}

// Each half circle is a polygon whose sides touch it from outside.
std::vector<Point> capsule(Point from, Point to, Nanometres radius) {
  const auto size = static_cast<double>(radius + 1);
  const double widest_step = 2 * std::acos(size / (size + curve_error));
  const int sides = std::max(2, static_cast<int>(std::ceil(std::numbers::pi / widest_step)));
  const double step = std::numbers::pi / sides;
  const double to_corner = size / std::cos(step / 2);
  const double heading = std::atan2(static_cast<double>(to.y - from.y), static_cast<double>(to.x - from.x));
  std::vector<Point> ring;
  for (int corner = 0; corner < 2 * sides; ++corner) {
    const Point centre = corner < sides ? to : from;
    const double angle = heading - std::numbers::pi / 2 + (corner + 0.5) * step;
    ring.push_back({centre.x + std::llround(to_corner * std::cos(angle)),
                    centre.y + std::llround(to_corner * std::sin(angle))});
  }
  return ring;
}

}  // namespace

void add_grown(const Shape& shape, Nanometres by, Rings& rings) {
  const std::vector<Point>& points = shape.points;
  const Nanometres radius = shape.radius + by;
  if (!shape.filled || points.size() < 3 || signed_area(points) == 0) {
    for (std::size_t end = std::min<std::size_t>(1, points.size() - 1); end < points.size(); ++end)
      rings.push_back(capsule(points[end == 0 ? 0 : end - 1], points[end], radius));
    return;
  }
  // Clipper draws curves inside themselves, by up to a little over twice its tolerance.
  clip::ClipperOffset offset(2, curve_error / 2.5);
  clip::Paths paths;
  clip::SimplifyPolygons(paths_of({points}), paths, clip::pftNonZero);
  offset.AddPaths(paths, clip::jtRound, clip::etClosedPolygon);
  offset.Execute(paths, static_cast<double>(radius + curve_error));
  add_rings(paths, rings);
}

Rings shrunk(const Rings& rings, Nanometres by) {
  clip::Paths paths;
  clip::SimplifyPolygons(paths_of(rings), paths, clip::pftEvenOdd);
  clip::ClipperOffset offset;
  offset.AddPaths(paths, clip::jtMiter, clip::etClosedPolygon);
  offset.Execute(paths, -static_cast<double>(by));
  Rings result;
  add_rings(paths, result);
  return result;
}

Rings difference(const Rings& area, const Rings& taken) {
  clip::Clipper clipper;
  clipper.AddPaths(paths_of(area), clip::ptSubject, true);
  clipper.AddPaths(paths_of(taken), clip::ptClip, true);
  clip::Paths paths;
  clipper.Execute(clip::ctDifference, paths, clip::pftNonZero, clip::pftNonZero);
  Rings result;
  add_rings(paths, result);
  return result;
}

// Clipper's own tree of polygons takes time that grows with the square of the holes.
std::vector<Rings> connected_parts(Rings area) {
  const auto holes =
      std::stable_partition(area.begin(), area.end(), [](const auto& ring) { return signed_area(ring) > 0; });
  std::stable_sort(area.begin(), holes, [](const auto& first, const auto& second) {
    return signed_area(first) < signed_area(second);
  });
  std::vector<Rings> parts;
  std::vector<Box> boxes;
  for (auto outline = area.begin(); outline != holes; ++outline) {
    boxes.push_back(bounds({*outline}));
    parts.push_back({std::move(*outline)});
  }
  for (std::vector<Point>& hole : std::span(holes, area.end())) {
    const Box box = bounds({hole});
    // A hole may touch its outline at a corner, so a second point is asked too.
    const auto is_in = [&](const std::vector<Point>& outline) {
      return polygon_contains(outline, hole.front()) || polygon_contains(outline, hole[hole.size() / 2]);
    };
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (!boxes[part].encloses(box) || (part + 1 < parts.size() && !is_in(parts[part].front()))) continue;
      parts[part].push_back(std::move(hole));
      break;
    }
  }
  return parts;
}

double signed_area(const std::vector<Point>& ring) {
  double twice = 0;
  for (std::size_t corner = 2; corner < ring.size(); ++corner)
    twice += side(ring[0], ring[corner - 1], ring[corner]);
  return twice / 2;
}

}  // namespace wb
