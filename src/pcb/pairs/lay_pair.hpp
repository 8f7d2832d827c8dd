// Laying the two nets of a pair side by side, from station to station.
#pragma once

#include "copper/pairs.hpp"
#include "pcb/wiring.hpp"
#include "route/options.hpp"

namespace wb {

struct LaidRuns {
  int laid = 0;
  int failed = 0;
};

// The copper is locked. What it leaves open is for the router of single nets. With no run laid, nothing
// changes.
LaidRuns lay_pair(Wiring& wiring, const DiffPair& pair, const RouteOptions& options);

Copper locked(Copper copper, bool is_locked = true);

}  // namespace wb
