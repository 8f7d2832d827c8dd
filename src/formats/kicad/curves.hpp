// Turning and moving shapes, and curves as polylines.
#pragma once

#include <vector>

#include "copper/shape.hpp"
#include "formats/kicad/syntax.hpp"

namespace wb::kicad {

using Line = std::vector<Point>;

// How far a polyline may stray from its curve. It is less than KiCad's check forgives.
inline constexpr Nanometres curve_error = 400;
// How far the polyline that KiCad itself makes of a Bézier curve may stray from it.
inline constexpr Nanometres kicad_curve_error = 5'000;

// A turn about the origin, counter-clockwise as KiCad shows it, and then a move.
class Placement {
 public:
  Placement() = default;
  Placement(Point origin, double degrees);
  explicit Placement(Item at);  // (at x y angle)

  Point origin() const { return origin_; }
  double degrees() const { return degrees_; }

  Point operator()(Point point) const;
  Shape operator()(Shape shape) const;

 private:
  Point origin_;
  double degrees_ = 0;
  double cos_ = 1;
  double sin_ = 0;
};

// The angle runs from +x toward +y.
Line arc_about(Point centre, Point start, double degrees);
Line arc_through(Point start, Point middle, Point end);
Line bezier(const Line& controls);  // Of four points.
Line corners_of(const Box& box);
// Leaves out an end that is the start again.
Line ring_of(Line line);
Box bounds_of(const std::vector<Shape>& shapes);
Shape convex_hull(const std::vector<Shape>& shapes);

// Of (pts (xy ...) (arc ...) ...).
Line points_in(Item list);

}  // namespace wb::kicad
