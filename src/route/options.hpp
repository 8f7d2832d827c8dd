#pragma once

#include <cstdint>

#include "model/stop.hpp"

namespace wb {

struct RouteOptions {
  double effort = 1;  // Scales every work budget. More may find more connections or a lower cost.
  std::uint64_t seed = 1;
  Stop stop;
};

}  // namespace wb
