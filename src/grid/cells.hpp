// Moving about on a grid, and wires as their single moves.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "grid/grid_fabric.hpp"

namespace wb {

inline constexpr std::array<Position, 6> grid_moves{
    {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};

inline Position moved(const Position& at, const Position& by) {
  return {at.row + by.row, at.col + by.col, at.layer + by.layer};
}

// Calls `visit` with the node and position of each neighbour on the board, walls included.
template <typename Visit>
void for_each_beside(const GridFabric& fabric, Node node, Visit&& visit) {
  const Position at = fabric.position(node);
  for (const Position& move : grid_moves) {
    const Position next = moved(at, move);
    if (fabric.board().contains(next)) visit(fabric.node(next), next);
  }
}

// In any order.
using Links = std::vector<std::pair<Node, Node>>;

Links links_of(const Wire& wire);

// A legal wire from moves that may repeat, close loops or lead nowhere. Its cost is left at 0.
Wire wire_from(const Job& job, const Links& links);

}  // namespace wb
