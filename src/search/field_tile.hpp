// Least costs within 8×8 cells on all planes, found by sweeping whole lines of cells at once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "search/simd.hpp"

namespace wb {

// Lanes hold a cost less 0x8000. A price can then be added with no overflow, and whatever is added to
// `unreached`, or shifted in, is no better than it.
inline constexpr int cost_bias = -0x8000;
inline constexpr std::int16_t unreached = -1;

// A plane of a tile is kept twice, so that every move goes from one line to the next. For moves along a row
// the lines are columns, and for moves along a column they are rows.
inline constexpr unsigned along_row = 0;
inline constexpr unsigned along_col = 1;

struct TileView {
  SimdBlock cost;  // Of the way back to a source, for a path that may set off in this direction.
  // What it takes to enter each cell:
  SimdBlock straight;
  SimdBlock from_other_plane;
  SimdBlock diagonally;
};
using TilePlane = std::array<TileView, 2>;

// The moves that a field knows.
struct FieldMoves {
  static constexpr int most_price = lane_top / 4;  // A few dearer moves in a tile overflow its lanes.

  struct Plane {
    std::array<int, 2> straight{};  // By direction.
    int diagonal = 0;
    int from_other_plane = 0;
    int to_plane_of_aim = 0;  // At the least.
  };
  struct Link {
    int from = 0;
    int to = 0;
  };

  std::vector<Plane> planes;
  int planes_with_steps = 0;  // The first ones. The rest only link those.
  std::vector<Link> links;    // In an order that carries a cost through any chain of them.
  int bend = 0;               // Between the two directions. A link turns for nothing.
  std::int64_t dearest = 0;   // About the most that a move costs, where that may pass `most_price`.
  int least_step = 0;         // Toward an aim, along the longer side of the way.
  int least_side_step = 0;    // And along the shorter.
  bool has_diagonals = false;
  bool are_all_rules = false;  // The board has no others.
};

// The costs that a line offers to the next.
inline Simd offer_of(const TileView& view, int line, bool has_diagonals) {
  const Simd straight = view.cost[line] + view.straight[line];
  if (!has_diagonals) return straight;
  const Simd slanting = view.cost[line] + view.diagonally[line];
  return lesser(straight, lesser(shifted_up(slanting), shifted_down(slanting)));
}

// Lowers the tile's costs until no move inside it gains, and returns how many sweeps that took. It starts
// with the given direction. `scratch` has a block for each plane.
int settle_tile(std::span<TilePlane> planes, const FieldMoves& moves, unsigned direction, SimdBlock* scratch);

}  // namespace wb
