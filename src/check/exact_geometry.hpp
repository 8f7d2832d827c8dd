// The copper check's geometry, on Boost.Geometry. The router measures with other code.
#pragma once

#include <vector>

#include "copper/shape.hpp"

namespace wb {

// Distances are computed in floating point. Less than this is rounding, in nanometres.
inline constexpr double distance_noise = 0.01;

// The gap between the shapes' edges, 0 or less where they touch. Where it exceeds `reach`, the result does
// too.
double exact_gap(const Shape& first, const Shape& second, Nanometres reach);

bool ring_covers(const std::vector<Point>& ring, Point point);

}  // namespace wb
