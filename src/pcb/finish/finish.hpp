// Wires as a designer would leave them.
#pragma once

#include "model/stop.hpp"
#include "pcb/survey.hpp"

namespace wb {

// Runs the steps of `steps.hpp` on these nets, but not on what `finished` has too. What a net joins without
// its pours stays joined, but a pour may be cut, so the survey is out of date afterwards.
void finish_nets(Wiring& wiring, const std::vector<int>& nets, const std::vector<Copper>& finished,
                 const Survey& survey, const Stop& stop);

// The last step, after any that joins or straightens tracks: rounds the net to the steps of the routed file.
void make_ready_to_write(Wiring& wiring, int net);

}  // namespace wb
