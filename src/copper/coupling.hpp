// Where the two nets of a pair run side by side, as KiCad 10 finds it.
#pragma once

#include <optional>
#include <vector>

#include "copper/copper_index.hpp"

namespace wb {

// A stretch along which a segment of one net is parallel to one of the other, on the same layer.
struct Facing {
  Item first;  // The two segments.
  Item second;
  Point from;  // On the first.
  Point to;
  Nanometres gap = 0;
  // KiCad looks for copper between them at one end only. This is for where it cannot matter which.
  bool is_surely_coupled = true;
  bool is_of_arcs = false;  // The gap is then only roughly known.
};

// KiCad lets a gap miss its limit by this much.
inline constexpr Nanometres gap_tolerance = 500;

// Segments at an angle whose sine is at most `most_sine` count too.
std::optional<Facing> facing_of(const Item& first, const Item& second, double most_sine = 0);

// Without those that have other copper between them.
std::vector<Facing> facings_of(const CopperIndex& board, int first_net, const Copper& first, int second_net,
                               const Copper& second);

}  // namespace wb
