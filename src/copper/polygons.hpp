// Areas as polygons, and their differences, on the Clipper library.
#pragma once

#include <vector>

#include "copper/shape.hpp"

namespace wb {

// Outlines run counter-clockwise and holes clockwise. Where outlines overlap, the area is their union.
using Rings = std::vector<std::vector<Point>>;

// A curve is drawn at most this far outside itself.
inline constexpr Nanometres curve_error = 6000;

// Appends rings that surely hold all within `by` of the shape.
void add_grown(const Shape& shape, Nanometres by, Rings& rings);

// What is inside an odd number of the rings, and at least `by` from their edges. `by` may be negative.
Rings shrunk(const Rings& rings, Nanometres by);

Rings difference(const Rings& area, const Rings& taken);

// Each connected part: its outline, then its holes.
std::vector<Rings> connected_parts(Rings area);

double signed_area(const std::vector<Point>& ring);

}  // namespace wb
