#include "formats/kicad/curves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wb::kicad {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr std::size_t most_corners = 1'000'000;

Point rounded_point(double x, double y) { return {std::llround(x), std::llround(y)}; }

double cross(Point origin, Point first, Point second) {
  return static_cast<double>(first.x - origin.x) * static_cast<double>(second.y - origin.y) -
         static_cast<double>(first.y - origin.y) * static_cast<double>(second.x - origin.x);
}

// (x, y) leads from the centre to the start.
Line swept(Point start, double x, double y, double sweep) {
  const double radius = std::max<double>(std::hypot(x, y), curve_error);
  const double widest_step = std::sqrt(8 * curve_error / radius);
  const int steps = std::max(1, static_cast<int>(std::ceil(std::abs(sweep) / widest_step)));
  Line line{start};
  for (int step = 1; step <= steps; ++step) {
    const double cos = std::cos(sweep * step / steps);
    const double sin = std::sin(sweep * step / steps);
    const Point moved = rounded_point(x * cos - y * sin - x, x * sin + y * cos - y);
    line.push_back({start.x + moved.x, start.y + moved.y});
  }
  return line;
}

}  // namespace

Placement::Placement(Point origin, double degrees)
    : origin_(origin),
      degrees_(std::fmod(degrees, 360)),
      cos_(std::cos(degrees_ * full_turn / 360)),
      sin_(std::sin(degrees_ * full_turn / 360)) {}

Placement::Placement(Item at) {
  const std::optional<Item> angle = at.find_word(2);
  *this = Placement(point_in(at), angle && angle->written() != "unlocked" ? number_of(*angle) : 0);
}

Point Placement::operator()(Point point) const {
  const auto x = static_cast<double>(point.x);
  const auto y = static_cast<double>(point.y);
  const Point turned = rounded_point(x * cos_ + y * sin_, y * cos_ - x * sin_);
  return {origin_.x + turned.x, origin_.y + turned.y};
}

Shape Placement::operator()(Shape shape) const {
  for (Point& point : shape.points) point = (*this)(point);
  return shape;
}

Line arc_about(Point centre, Point start, double degrees) {
  return swept(start, static_cast<double>(start.x - centre.x), static_cast<double>(start.y - centre.y),
               std::clamp(degrees, -360.0, 360.0) * full_turn / 360);
}

Line arc_through(Point start, Point middle, Point end) {
  if (start == end) return arc_about({(start.x + middle.x) / 2, (start.y + middle.y) / 2}, start, 360);
  const auto mx = static_cast<double>(middle.x - start.x);
  const auto my = static_cast<double>(middle.y - start.y);
  const auto ex = static_cast<double>(end.x - start.x);
  const auto ey = static_cast<double>(end.y - start.y);
  const double turn = cross(start, middle, end);
  if (turn == 0) return {start, end};
  const double x = (ey * (mx * mx + my * my) - my * (ex * ex + ey * ey)) / (2 * turn);
  const double y = (mx * (ex * ex + ey * ey) - ex * (mx * mx + my * my)) / (2 * turn);
  // The arc turns by twice as much as its two chords do.
  const double sweep = 2 * std::atan2(turn, mx * (ex - mx) + my * (ey - my));
  if (std::abs(sweep) * std::hypot(x, y) > full_turn * longest_length) return {start, middle, end};
  Line line = swept(start, -x, -y, sweep);
  line.back() = end;
  return line;
}

Line bezier(const Line& controls) {
  const auto bend = [&](std::size_t at) {
    return distance({controls[at - 1].x + controls[at + 1].x, controls[at - 1].y + controls[at + 1].y},
                    {2 * controls[at].x, 2 * controls[at].y});
  };
  const int steps = 1 + static_cast<int>(std::sqrt(0.75 * std::max(bend(1), bend(2)) / curve_error));
  Line line;
  for (int step = 0; step <= steps; ++step) {
    const double t = static_cast<double>(step) / steps;
    const double s = 1 - t;
    const auto blend = [&](Nanometres Point::*axis) {
      const auto at = [&](std::size_t control) { return static_cast<double>(controls[control].*axis); };
      return s * s * s * at(0) + 3 * s * s * t * at(1) + 3 * s * t * t * at(2) + t * t * t * at(3);
    };
    line.push_back(rounded_point(blend(&Point::x), blend(&Point::y)));
  }
  return line;
}

Line corners_of(const Box& box) {
  return {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
}

Line ring_of(Line line) {
  line.erase(std::unique(line.begin(), line.end()), line.end());
  if (line.size() > 1 && line.front() == line.back()) line.pop_back();
  return line;
}

Box bounds_of(const std::vector<Shape>& shapes) {
  Shape corners;
  for (const Shape& shape : shapes) {
    const Box box = bounds(shape);
    corners.points.insert(corners.points.end(), {box.low, box.high});
  }
  return bounds(corners);
}

// Andrew's monotone chain over the cores, with the largest of the radii.
Shape convex_hull(const std::vector<Shape>& shapes) {
  Line points;
  Shape hull;
  for (const Shape& shape : shapes) {
    points.insert(points.end(), shape.points.begin(), shape.points.end());
    hull.radius = std::max(hull.radius, shape.radius);
  }
  std::ranges::sort(points);
  Line& ring = hull.points;
  for (int half = 0; half < 2; ++half) {
    const std::size_t fixed = ring.size() + 1;
    for (const Point& point : points) {
      while (ring.size() > fixed && cross(ring[ring.size() - 2], ring.back(), point) <= 0) ring.pop_back();
      ring.push_back(point);
    }
    std::ranges::reverse(points);
  }
  ring = ring_of(std::move(ring));
  hull.filled = ring.size() > 2;
  return hull;
}

Line points_in(Item list) {
  Line line;
  for (const Item item : list) {
    if (item.keyword() == "xy") {
      line.push_back(point_in(item));
    } else if (item.keyword() == "arc") {
      const Line arc =
          arc_through(point_in(item.need("start")), point_in(item.need("mid")), point_in(item.need("end")));
      line.insert(line.end(), arc.begin(), arc.end());
    } else {
      item.fail("expected (xy ...) or (arc ...)");
    }
    if (line.size() > most_corners) list.fail("this outline has more than a million corners");
  }
  return line;
}

}  // namespace wb::kicad
