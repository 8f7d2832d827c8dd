#pragma once

#include <algorithm>
#include <cstdint>

#include "model/stop.hpp"

namespace wb {

struct RouteOptions {
  double effort = 1;  // Scales every work budget. More may find more connections or a lower cost.
  std::uint64_t seed = 1;
  Stop stop;

  // A budget of work, or of tries, at this effort.
  std::uint64_t work(double at_effort_1) const {
    return static_cast<std::uint64_t>(std::min(effort * at_effort_1, 1e17));
  }
  int tries(double at_effort_1) const { return static_cast<int>(std::clamp(effort * at_effort_1, 1.0, 1e9)); }
};

}  // namespace wb
