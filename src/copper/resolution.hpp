// The steps in which a session file counts lengths.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "model/copper.hpp"

namespace wb {

struct Resolution {
  std::string unit = "um";
  Nanometres unit_length = 1000;
  std::int64_t steps_per_unit = 10;

  double step() const { return static_cast<double>(unit_length) / static_cast<double>(steps_per_unit); }
  std::int64_t steps(Nanometres length) const { return std::llround(static_cast<double>(length) / step()); }
  Nanometres length(std::int64_t count) const { return std::llround(static_cast<double>(count) * step()); }

  // What a reader of the file will get.
  Nanometres rounded(Nanometres exact) const { return length(steps(exact)); }
  Point rounded(Point point) const { return {rounded(point.x), rounded(point.y)}; }
  Nanometres rounded_up(Nanometres exact) const {
    return rounded(exact) >= exact ? rounded(exact) : length(steps(exact) + 1);
  }
};

}  // namespace wb
