// One more connection on a board too large to solve whole. The wished-for wire is laid over the others, and
// round each clash a growing window is solved anew, with every wire fixed where it comes in. Failing proves
// nothing.
#pragma once

#include "grid/exact/wiring.hpp"

namespace wb::exact {

inline constexpr std::uint64_t most_clauses_in_window = 150'000;

// The wiring changes only if this succeeds.
bool grant_wish(Wiring& wiring, const Wish& wish, std::uint64_t seed, Allowance& allowance);

}  // namespace wb::exact
