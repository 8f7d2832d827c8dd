// Routing one small part of a board anew, with all the wiring outside it fixed.
#pragma once

#include "pcb/lattice/plan.hpp"
#include "pcb/survey.hpp"
#include "route/options.hpp"

namespace wb {

struct WindowOutcome {
  bool is_whole = false;  // If not, connections were lost, and the caller should roll back.
  std::uint64_t work = 0;
};

// Takes out the new wiring in `box`, and joins again what it joined. The plan's area must hold the box.
// `relying_net` may count on all of its fill; the others only on their planes.
WindowOutcome reroute_window(Wiring& wiring, const Box& box, const PassPlan& plan, const Survey& survey,
                             int relying_net, const RouteOptions& options);

}  // namespace wb
