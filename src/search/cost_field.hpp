// The cost from each cell back to a search's sources, spread a tile at a time in the order of A*. It knows
// only part of a board's rules, so it serves as the estimate for a search that knows them all.
#pragma once

#include <memory>
#include <vector>

#include "search/bucket_queue.hpp"
#include "search/field_ground.hpp"

namespace wb {

// A reusable workspace.
class CostField {
 public:
  explicit CostField(const Span& extent);

  // About the most that it takes on a board of so many nodes.
  static std::size_t bytes(std::size_t nodes);

  // Goes on until no target can be reached for less than one has been. It keeps to the tiles that touch the
  // query's window and corridor.
  void spread(const FieldGround& ground, const SearchQuery& query);

  // The nearest target that it has reached, and those that are not much farther.
  std::span<const Source> targets() const { return targets_; }

  bool knows_all_rules() const { return moves_.are_all_rules; }

  // If it can, `trace` gives the path from a source to the nearest target, and returns its cost.
  bool can_trace() const;
  Cost trace(std::vector<Node>& path) const;

  // Whether any path within the query's limit would lie in the field. A lane holds the cost of about 2,000
  // steps, and the tiles can run out.
  bool is_conclusive() const;
  bool has_met_the_window() const { return has_met_the_window_; }

  // What the last spreading took, in the time of one node visited by A*.
  std::uint64_t work() const { return ticks_ / ticks_per_node; }

  // For a path that arrives in this direction; `no_limit` where the field has not come.
  Cost way_back(Node node, const Position& at, Heading heading) const {
    if (node >= grid_nodes_) return 0;
    const TileNumber tile = directory_[place_of(at)];
    if (tile == 0) return no_limit;
    const TilePlane& plane = planes_of(tile)[at.layer];
    const int cost = moves_.bend > 0 ? cost_in(plane, heading, at) : cost_at(plane, at);
    return cost == unreached ? no_limit : cost - cost_bias;
  }

 private:
  using TileNumber = std::uint32_t;  // From 1.
  static constexpr std::uint64_t ticks_per_node = 8;
  static constexpr Cost idle = no_limit;

  struct Tile {
    Position corner;
    Cost key = idle;         // Under which it waits in the queue.
    unsigned direction = 0;  // In which its costs were last lowered from outside.
    bool is_painted = false;
    std::size_t first_exit = 0;
    std::size_t end_exit = 0;
    std::size_t first_jump = 0;
    std::size_t end_jump = 0;
  };

  // In every lane, and counted from the first aim's corner.
  struct Aim {
    Simd top;
    Simd left;
    Simd bottom;
    Simd right;
  };

  struct Waiting {
    TileNumber tile;
    std::int32_t key;
  };

  static int lane_at(const SimdBlock& block, unsigned direction, const Position& at) {
    const unsigned row = at.row & (lane_count - 1);
    const unsigned col = at.col & (lane_count - 1);
    return direction == along_row ? block[col][row] : block[row][col];
  }
  static int cost_in(const TilePlane& plane, unsigned direction, const Position& at) {
    return lane_at(plane[direction].cost, direction, at);
  }
  static int cost_at(const TilePlane& plane, const Position& at) {
    return std::min(cost_in(plane, along_row, at), cost_in(plane, along_col, at));
  }
  std::size_t place_of(const Position& at) const {
    return static_cast<unsigned>(at.row) / lane_count * tiles_in_row_ +
           static_cast<unsigned>(at.col) / lane_count;
  }
  std::span<TilePlane> planes_of(TileNumber tile) const { return {&pool_[(tile - 1) * depth_], depth_}; }
  Span cells_of(const Position& corner) const;

  void begin(const FieldGround& ground, const SearchQuery& query);
  TileNumber add_tile(const Position& at);
  void wake(TileNumber tile, Cost key, unsigned direction);
  void offer(const Position& at, Cost cost);
  void paint(const FieldGround& ground, TileNumber number);
  Cost cost_from(const Position& at) const;
  void list_targets();
  void use_doors(TileNumber number);
  void offer_edge(TileNumber number, unsigned direction, int way);
  void offer_corners(TileNumber number);
  Simd estimate_along(unsigned direction, const Position& first) const;

  Span extent_;
  std::size_t depth_;
  std::size_t tiles_in_row_;
  Node grid_nodes_;
  ZeroedArray<TileNumber> directory_;
  std::size_t most_tiles_;
  std::unique_ptr<TilePlane[]> pool_;  // Made when it is first needed.
  std::vector<Tile> tiles_;
  std::unique_ptr<BucketQueue<Waiting>> queue_;

  SearchQuery query_;
  FieldMoves moves_;
  FieldEstimate estimate_;
  std::vector<Aim> aims_;
  TilePaint paint_;
  std::vector<SimdBlock> scratch_;
  Cost bound_ = 0;  // Keys from here on can lead to nothing better.
  FieldExit nearest_;
  std::vector<Source> targets_;
  bool has_met_the_window_ = false;
  bool ran_out_of_tiles_ = false;
  std::uint64_t ticks_ = 0;
};

}  // namespace wb
