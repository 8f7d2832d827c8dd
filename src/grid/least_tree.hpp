// The tree of least cost on a few terminals: the Dijkstra-Steiner algorithm of Hougardy, Silvanus and Vygen.
#pragma once

#include <optional>

#include "grid/grid_fabric.hpp"
#include "model/stop.hpp"

namespace wb {

inline constexpr std::size_t most_terminals_of_least_tree = 8;

struct LeastTree {
  Cost bound = 0;  // No tree costs less.
  // Found if one below the cost to beat was; its own `cost` is not set. It costs `bound` unless bends are
  // dear enough for the search to dodge them by using a cell twice.
  std::optional<Wire> wire;
};

// A label is the cheapest tree on some of the terminals and one more cell. The search stops at `most_labels`.
LeastTree least_tree(const GridFabric& fabric, const Job& job, Cost to_beat, std::uint64_t most_labels,
                     const Stop& stop);

// An upper estimate, for a net of this many pins.
std::uint64_t least_tree_memory(const Board& board, std::size_t pins, std::uint64_t most_labels);

}  // namespace wb
