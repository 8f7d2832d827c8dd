// The proof by a cut: more jobs must get from one side to the other than there are cells in between.
//
// Each job sends one unit from its lowest terminal to its highest, and any job's end may take it. Where the
// greatest such flow (Ford and Fulkerson) falls short, it shows a cut.
#pragma once

#include <functional>
#include <span>

#include "grid/exact/allowance.hpp"
#include "grid/exact/terrain.hpp"

namespace wb::exact {

inline constexpr std::size_t cut_proof_bytes_per_node = 32;

// Any function gives a true proof. One finds a cut if it is lower on one side of it than on the other.
using Height = std::function<int(Node)>;

// Low near `from` and high near `to`, by the way that a wire would take.
Height slope_between(const Terrain& terrain, Node from, Node to, Allowance& allowance);

// `open` is 0 if no cut was found. Of the jobs named, any `open` - 1 may be dropped and the rest still
// conflict.
Shortfall find_cut(const Terrain& terrain, std::span<const int> jobs, const Height& height,
                   Allowance& allowance);

}  // namespace wb::exact
