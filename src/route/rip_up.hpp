// Rip-up and reroute on a layout with no overlap: a wire takes the way it wants, the wires in its way find
// others, and all of it is undone unless the layout is no worse.
#pragma once

#include "model/random.hpp"
#include "route/router.hpp"

namespace wb {

struct RipUpParams {
  int margin = 12;
  int overestimate = 0;
  Cost crossing_cost = 8 * step_cost;  // About what it costs a wire to get out of another's way.
  int patience = 10;                   // Passes with no gain before it gives up.
  Cost most_waste = no_limit;          // What a step that makes no more connections may add to the cost.
  std::uint64_t work_limit = 0;
};

// Takes out every wire, then makes the cheapest connections first. Where far from all can be made, this
// wastes less room than negotiating for all of them.
void connect_cheapest_first(Router& router, const RipUpParams& params, Random& random);

// Seeks more connections, at any cost.
void close_open_connections(Router& router, const RipUpParams& params, Random& random);

// Seeks less cost with the same connections: each wire alone, then with the few that are in its way.
void recover_cost(Router& router, const RipUpParams& params, Random& random);

// Returns each wire to its given place where that loses no connection, moving the wires that are not in
// theirs.
void put_back(Router& router, const std::vector<Wire>& given, const RipUpParams& params, Random& random);

}  // namespace wb
