// How much longer a net has to be, by all its rules together.
#pragma once

#include "copper/signals.hpp"

namespace wb {

struct Shortfall {
  Nanometres least = 0;
  Nanometres aim = 0;
  bool is_ruled = false;
};

// None where its rules contradict each other. With `evens_out`, a pair's skew counts even if no rule limits
// it.
Shortfall shortfall_of(const std::vector<Reading>& readings, bool evens_out);

}  // namespace wb
