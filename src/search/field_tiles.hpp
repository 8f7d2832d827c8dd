// The tiles that a cost field has come to, and the cost of each of their cells.
#pragma once

#include <memory>
#include <vector>

#include "search/field_ground.hpp"
#include "search/zeroed_array.hpp"

namespace wb {

struct FieldTile {
  std::span<TilePlane> planes;
  Span cells;
  Cost base = 0;  // Its lanes count from here, so that a way may cost more than they hold.

  Cost key = no_limit;     // Under which it waits to be settled, if it does.
  unsigned direction = 0;  // In which its costs were last lowered from outside.
  bool is_painted = false;
  std::size_t first_exit = 0;
  std::size_t end_exit = 0;
  std::size_t first_jump = 0;
  std::size_t end_jump = 0;

  static int lane_at(const SimdBlock& block, unsigned view, const Position& at) {
    const unsigned row = at.row & (lane_count - 1);
    const unsigned col = at.col & (lane_count - 1);
    return view == along_row ? block[col][row] : block[row][col];
  }

  // Both are `no_limit` for a cell that is not reached.
  Cost cost_in(unsigned view, const Position& at) const { return cost_of(lane_in(view, at)); }
  Cost cost_at(const Position& at) const {
    return cost_of(std::min(lane_in(along_row, at), lane_in(along_col, at)));
  }

  int lane_in(unsigned view, const Position& at) const {
    return lane_at(planes[at.layer][view].cost, view, at);
  }
  Cost cost_of(int lane) const { return lane >= unreached ? no_limit : base + lane - cost_bias; }
};

class FieldTiles {
 public:
  explicit FieldTiles(const Span& extent);

  // About the most that they take on a board of so many nodes.
  static std::size_t bytes(std::size_t nodes);

  void clear();

  // Null if there is none yet. Tiles stay where they are until they are cleared.
  FieldTile* find(const Position& at) { return directory_[place_of(at)]; }
  const FieldTile* find(const Position& at) const { return directory_[place_of(at)]; }

  Span cells_round(const Position& at) const;
  bool is_full() const { return tiles_.size() == most_tiles_; }

  // `least_cost` is what it is first offered.
  FieldTile& add(const Span& cells, Cost least_cost);

  // For a cell in both directions.
  void lower(FieldTile& tile, const Position& at, Cost cost);

  // Makes lanes that count from `base` count from the tile's.
  void convert(std::span<Simd> lines, Cost base, FieldTile& tile);

  // Whether a cost, or one with a price of up to a quarter of a lane on top, did not fit its tile's lanes.
  bool may_have_overflowed() const;

 private:
  std::size_t place_of(const Position& at) const {
    return static_cast<unsigned>(at.row) / lane_count * tiles_in_row_ +
           static_cast<unsigned>(at.col) / lane_count;
  }
  void make_room_for(Cost cost, FieldTile& tile);
  Simd raised(Simd line, Cost amount);

  Span extent_;
  std::size_t depth_;
  std::size_t tiles_in_row_;
  ZeroedArray<FieldTile*> directory_;
  std::size_t most_tiles_;
  std::unique_ptr<TilePlane[]> pool_;  // Made when it is first needed.
  std::vector<FieldTile> tiles_;
  bool has_overflowed_ = false;
};

}  // namespace wb
