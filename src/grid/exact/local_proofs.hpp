// Proofs that do not need the whole board solved: by a cut, by crossing, and by a window that fails even
// though wires are free once they have left it.
#pragma once

#include "grid/exact/findings.hpp"
#include "grid/exact/wiring.hpp"

namespace wb::exact {

// Ends once the findings account for every open connection. The solver is used only `with_windows`.
void seek_local_proofs(const Wiring& wiring, Findings& findings, bool with_windows, Random& random,
                       Allowance& allowance);

}  // namespace wb::exact
