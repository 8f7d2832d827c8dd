// What a wire pays, beyond its true cost, for room that other wires want.
#pragma once

#include <cstdint>

#include "search/weighted_search.hpp"

namespace wb {

// A step along a row costs this much, which leaves room for tolls of a fraction of a step.
inline constexpr Cost step_cost = 16;

// The cost of a move that is not allowed.
inline constexpr Cost barred = no_limit;

// A place for a piece of wire. A node has one for each size of wire that its fabric tells apart.
using Slot = std::uint32_t;

struct Tolls {
  // By slot: the wires that leave no room there for another. Without it the board is bare.
  const std::uint16_t* claims = nullptr;
  const std::uint16_t* history = nullptr;  // By slot: how often it has been fought over.
  Cost per_claim = barred;
  Cost per_history = 0;
  Cost against_grain = 0;   // For a step across its layer's direction; layers alternate.
  std::uint32_t noise = 0;  // If not 0, seeds a small toll that varies from slot to slot.

  Cost at(Slot slot) const {
    if (claims == nullptr) return 0;
    const Cost wires = claims[slot];
    const Cost jitter = (slot * noise * slot) >> 28;
    if (per_claim == barred) return wires == 0 ? jitter : barred;
    const Cost past = per_history == 0 ? 0 : history[slot] * per_history;
    return past + jitter + wires * (per_claim + (per_claim * past >> 6));
  }
};

}  // namespace wb
