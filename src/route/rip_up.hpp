// Rip-up and reroute on a layout with no overlap: a wire takes the way it wants, the wires in its way find
// others, and all of it is undone unless the layout is no worse.
#pragma once

#include "model/random.hpp"
#include "route/layout.hpp"

namespace wb {

struct RipUpParams {
  int margin = 12;
  int haste = 0;
  Cost crossing_cost = 8 * step_cost;  // About what it costs a wire to get out of another's way.
  int patience = 10;                   // Passes with no gain before it gives up.
  std::uint64_t work_limit = 0;
};

// Seeks more connections, at any cost.
void close_open_connections(Layout& layout, const RipUpParams& params, Random& random);

// Seeks less cost with the same connections: each wire alone, then with the few that are in its way.
void recover_cost(Layout& layout, const RipUpParams& params, Random& random);

}  // namespace wb
