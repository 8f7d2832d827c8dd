// Routing all of a board at once: on its first lattice, and then with more freedom while that helps.
#pragma once

#include "pcb/repair.hpp"

namespace wb {

struct WholeBoardOutcome {
  RepairParams repairs;  // How further ones should be made.
  Reason stopped = Reason::none;
};

// What the wiring holds is kept, but for what has to give way to a connection, and `fixed` of it even then.
WholeBoardOutcome route_whole_board(Wiring& wiring, Survey& survey, const std::vector<Copper>& fixed,
                                    const RouteOptions& options, bool may_start_again = true);

}  // namespace wb
