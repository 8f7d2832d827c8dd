// Starting from the wires of an earlier result.
#pragma once

#include "model/result.hpp"
#include "pcb/survey.hpp"

namespace wb {

// Nets are matched by name. What cannot be on this board at all is left out; the rest may still break its
// rules.
void lay_earlier_wires(Wiring& wiring, const Routing& earlier);

// Prunes each net that has a wire that now leads nowhere, and leaves the others exactly as they are.
void drop_loose_wires(Wiring& wiring, const Survey& survey);

}  // namespace wb
