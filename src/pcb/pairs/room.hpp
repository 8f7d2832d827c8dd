// Whether the copper of a pair keeps the rules. Its two nets need no safety margin from each other.
#pragma once

#include <array>
#include <optional>

#include "copper/copper_index.hpp"
#include "copper/pairs.hpp"

namespace wb {

// For each net of a pair.
using PairCopper = std::array<Copper, 2>;

bool is_too_near(const Rulebook& rules, const Item& item, const Item& other, int partner);

// Among the board's items. If the item is a probe, also clear of its own net.
bool has_room(const CopperIndex& board, const Item& item, int partner);
bool has_room(const CopperIndex& board, const DiffPair& pair, const PairCopper& copper);

// From each other, and nowhere parallel across too wide a gap.
bool keeps_apart(const Rulebook& rules, const DiffPair& pair, const PairCopper& copper);

// A place where the pair's tracks, which are on the board, face each other across too wide a gap.
std::optional<Point> wide_gap_in(const CopperIndex& board, const DiffPair& pair, const PairCopper& copper);

// A place where the pair's new copper, which is on the board, breaks a rule.
std::optional<Point> fault_in(const CopperIndex& board, const DiffPair& pair, const PairCopper& copper);

}  // namespace wb
