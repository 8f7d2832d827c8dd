// Lowering the cost of a layout with no overlap. Every step keeps it legal and no worse.
#pragma once

#include "route/rip_up.hpp"

namespace wb {

// Redoes each wire alone, then with the few that are in its way. Returns false if the work limit came before
// the gains dried up. A higher limit takes the same steps first.
bool recover_cost(Router& router, const RipUpParams& params, Random& random);

}  // namespace wb
