// Routing a board that has pairs: those first, and the other nets round them.
#pragma once

#include "pcb/whole_board.hpp"

namespace wb {

// As `route_whole_board`, which is all that it does on a board with no open pair. What is coupled stays
// locked. Pairs that no rule demands give way where the board would otherwise be left open.
WholeBoardOutcome route_pairs_first(Wiring& wiring, Survey& survey, const RouteOptions& options);

}  // namespace wb
