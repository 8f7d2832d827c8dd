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

struct Demand {
  std::uint16_t claims;   // Wires that leave no room here for another.
  std::uint16_t history;  // How often it has been fought over.
};

struct Tolls {
  const Demand* demand = nullptr;  // By slot. Without it the board is bare.
  Cost per_claim = barred;
  Cost per_history = 0;
  Cost against_grain = 0;   // For a step across its layer's direction; layers alternate.
  std::uint32_t noise = 0;  // If not 0, seeds a small toll that varies from slot to slot.

  Cost at(Slot slot) const {
    if (demand == nullptr) return 0;
    const auto [claims, history] = demand[slot];
    const Cost toll = history * per_history + ((slot * noise * slot) >> 28);
    if (claims == 0) return toll;
    return per_claim == barred ? barred
                               : toll + claims * (per_claim + (per_claim * history * per_history >> 6));
  }
};

}  // namespace wb
