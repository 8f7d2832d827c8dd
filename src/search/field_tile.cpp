#include "search/field_tile.hpp"

namespace wb {
namespace {

template <bool has_diagonals>
[[gnu::always_inline]] inline void sweep_both_ways(TileView& view) {
#pragma GCC unroll 7
  for (int line = 1; line < lane_count; ++line)
    view.cost[line] = lesser(view.cost[line], offer_of(view, line - 1, has_diagonals));
#pragma GCC unroll 7
  for (int line = lane_count - 2; line >= 0; --line)
    view.cost[line] = lesser(view.cost[line], offer_of(view, line + 1, has_diagonals));
}

[[gnu::always_inline]] inline void lower(Simd& cost, Simd offer, Simd& changes) {
  const Simd old = cost;
  cost = lesser(old, offer);
  changes |= cost ^ old;
}

// Sweeps in one direction, and hands the costs on to the other. Returns whether that gained.
template <bool has_diagonals, bool has_bends>
bool sweep_and_turn(std::span<TilePlane> planes, const FieldMoves& moves, unsigned direction,
                    SimdBlock* either_way) {
  const unsigned turned = direction ^ 1;
  const Simd bend = in_all_lanes(moves.bend);
  Simd changes{};
  for (int plane = 0, count = moves.planes_with_steps; plane < count; ++plane) {
    sweep_both_ways<has_diagonals>(planes[plane][direction]);
    const SimdBlock swept = transposed(planes[plane][direction].cost);
    SimdBlock& cost = planes[plane][turned].cost;
#pragma GCC unroll 8
    for (int line = 0; line < lane_count; ++line) {
      if constexpr (has_bends) either_way[plane][line] = lesser(cost[line], swept[line]);
      lower(cost[line], has_bends ? swept[line] + bend : swept[line], changes);
    }
  }
  for (const auto [from, to] : moves.links) {
    const TileView& near = planes[from][turned];
    SimdBlock& cost = planes[to][turned].cost;
#pragma GCC unroll 8
    for (int line = 0; line < lane_count; ++line) {
      const Simd offer = (has_bends ? either_way[from] : near.cost)[line] + near.from_other_plane[line];
      if constexpr (has_bends) either_way[to][line] = lesser(either_way[to][line], offer);
      lower(cost[line], offer, changes);
    }
  }
  return any_lane(changes);
}

template <bool has_diagonals, bool has_bends>
int settle(std::span<TilePlane> planes, const FieldMoves& moves, unsigned direction, SimdBlock* scratch) {
  // With bends the two directions differ, and each needs a quiet turn for its links. Either may have been
  // lowered from outside, so the first turn proves nothing.
  constexpr int quiet_enough = has_bends ? 2 : 1;
  int sweeps = 0;
  for (int quiet = 0; quiet < quiet_enough || sweeps <= quiet_enough; direction ^= 1, ++sweeps)
    quiet = sweep_and_turn<has_diagonals, has_bends>(planes, moves, direction, scratch) ? 0 : quiet + 1;
  return sweeps;
}

}  // namespace

int settle_tile(std::span<TilePlane> planes, const FieldMoves& moves, unsigned direction,
                SimdBlock* scratch) {
  if (moves.has_diagonals) return settle<true, false>(planes, moves, direction, scratch);
  return moves.bend > 0 ? settle<false, true>(planes, moves, direction, scratch)
                        : settle<false, false>(planes, moves, direction, scratch);
}

}  // namespace wb
