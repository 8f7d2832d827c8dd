// Closing the connections that are open on a wired board, place by place. Each is laid across the wires in
// its way, and a window round each crossing is then routed anew on a finer lattice.
#pragma once

#include "pcb/lattice/plan.hpp"
#include "pcb/survey.hpp"
#include "route/options.hpp"

namespace wb {

struct RepairParams {
  Box area;              // What may be routed on.
  Nanometres pitch = 0;  // That of the lattice that the wires were laid on.
  std::uint64_t work = 0;
  Narrowing narrowing = Narrowing::to_finest_class;  // That they were laid with.
  Box laid_area;  // And on. A scout that finds no way nearby searches all of it.
};

// Never leaves more open than it found. `survey` is brought up to date. Returns the work done.
std::uint64_t repair(Wiring& wiring, Survey& survey, const RepairParams& params, const RouteOptions& options);

}  // namespace wb
