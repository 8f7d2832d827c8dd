// Bringing finished nets within their limits on length, skew and vias.
#pragma once

#include <functional>

#include "copper/pairs.hpp"
#include "pcb/survey.hpp"
#include "route/options.hpp"

namespace wb {

// Closes and finishes what has been cut since the wiring was as given, and brings the survey up to date.
using Mend = std::function<void(const std::vector<Copper>& before)>;

// It never leaves more open, and changes nothing unless fewer limits are missed. A pair that no rule holds is
// evened out only if its wiring is not as `given`. The survey is up to date before and after.
void tune_nets(Wiring& wiring, Survey& survey, const std::vector<Copper>& given, const Mend& mend,
               const RouteOptions& options);

// For pairs that have just been laid, while there is still room beside them.
void even_out_pairs(Wiring& wiring, const std::vector<DiffPair>& pairs);

}  // namespace wb
