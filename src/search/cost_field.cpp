#include "search/cost_field.hpp"

namespace wb {
namespace {

constexpr std::size_t most_pool_bytes = 32 << 20;

// Measured against each other.
constexpr std::uint64_t ticks_per_visit = 8;
constexpr std::uint64_t ticks_per_painted_plane = 16;

// What the field leaves out may make a target the nearest that seems this much farther.
constexpr Cost slack_for_targets = 48;

// Farther than this is counted as this, so that an estimate fits a lane.
constexpr int farthest_aim = 700;

Position corner_of(const Position& at) { return {at.row & -lane_count, at.col & -lane_count}; }

Simd near_lanes(int offset) { return in_all_lanes(std::clamp(offset, -lane_top / 4, lane_top / 4)); }

}  // namespace

CostField::CostField(const Span& extent)
    : extent_(extent),
      depth_(extent.high.layer + 1),
      tiles_in_row_(extent.high.col / lane_count + 1),
      grid_nodes_(depth_ * (extent.high.row + 1) * (extent.high.col + 1)),
      directory_(tiles_in_row_ * (extent.high.row / lane_count + 1)),
      most_tiles_(std::min(directory_.size(), most_pool_bytes / sizeof(TilePlane) / depth_)) {}

std::size_t CostField::bytes(std::size_t nodes) {
  constexpr std::size_t nodes_in_plane = lane_count * lane_count / 2;  // Tiles on the rim are partly empty.
  const std::size_t planes = nodes / nodes_in_plane + 1;
  return std::min(most_pool_bytes, planes * sizeof(TilePlane)) + planes * sizeof(TileNumber);
}

Span CostField::cells_of(const Position& corner) const {
  return {corner,
          {std::min(corner.row + lane_count - 1, extent_.high.row),
           std::min(corner.col + lane_count - 1, extent_.high.col), extent_.high.layer}};
}

void CostField::begin(const FieldGround& ground, const SearchQuery& query) {
  if (!pool_) {
    pool_ = std::make_unique_for_overwrite<TilePlane[]>(most_tiles_ * depth_);
    queue_ = std::make_unique<BucketQueue<Waiting>>();
    moves_.planes.resize(depth_);
    estimate_.by_plane.resize(depth_);
    scratch_.resize(depth_);
    paint_.planes = depth_;
    paint_.row_stride = depth_ * (extent_.high.col + 1);
    paint_.tolls.resize(depth_ * lane_count);
    paint_.quarters.resize(depth_ * lane_count);
  }
  for (const Tile& tile : tiles_) directory_[place_of(tile.corner)] = 0;
  tiles_.clear();
  queue_->clear();
  paint_.exits.clear();
  paint_.jumps.clear();
  targets_.clear();
  moves_.links.clear();
  ground.describe(moves_, estimate_);
  query_ = query;
  aims_.clear();
  const Position origin = query.aims.front().low;
  for (const auto& [low, high] : query.aims) {
    aims_.push_back({near_lanes(low.row - origin.row), near_lanes(low.col - origin.col),
                     near_lanes(high.row - origin.row), near_lanes(high.col - origin.col)});
  }
  bound_ = query.limit > lane_top ? no_limit : query.limit + query.limit * query.overestimate / 16;
  has_met_the_window_ = ran_out_of_tiles_ = false;
  ticks_ = query.sources.size() * ticks_per_node / 2;
}

void CostField::spread(const FieldGround& ground, const SearchQuery& query) {
  begin(ground, query);
  // A source on the grid is paid for when the way back enters it.
  for (const auto& [node, cost] : query.sources) offer(ground.position(node), node < grid_nodes_ ? 0 : cost);
  while (!queue_->empty()) {
    const auto [number, key] = queue_->pop();
    if (key >= bound_) break;
    Tile& tile = tiles_[number - 1];
    if (tile.key != key) continue;
    tile.key = idle;
    if (!tile.is_painted) paint(ground, number);
    const int sweeps = settle_tile(planes_of(number), moves_, tile.direction, scratch_.data());
    ticks_ += ticks_per_visit + depth_ * sweeps;
    use_doors(number);
    for (const unsigned direction : {along_row, along_col}) {
      offer_edge(number, direction, -1);
      offer_edge(number, direction, 1);
    }
    if (moves_.has_diagonals) offer_corners(number);
  }
  list_targets();
}

// For a cell of a tile that exists.
Cost CostField::cost_from(const Position& at) const {
  const int cost = cost_at(planes_of(directory_[place_of(at)])[at.layer], at);
  return cost == unreached ? no_limit : cost - cost_bias;
}

void CostField::list_targets() {
  Cost least = std::min<Cost>(query_.limit, lane_top);
  for (const FieldExit& exit : paint_.exits) {
    const Cost cost = cost_from(exit.at) + exit.price;
    if (cost >= least) continue;
    least = cost;
    nearest_ = exit;
  }
  const Cost limit = std::min({query_.limit, Cost{lane_top}, least + slack_for_targets});
  for (const FieldExit& exit : paint_.exits) {
    if (cost_from(exit.at) + exit.price < limit) targets_.push_back(exit.start);
  }
}

bool CostField::is_conclusive() const {
  if (ran_out_of_tiles_) return false;
  if (query_.limit <= lane_top) return true;
  if (!targets_.empty() || moves_.dearest > lane_top / 4) return false;
  // With every cost well inside the lanes, no move can have been lost to their limit.
  Simd dearest = in_all_lanes(cost_bias);
  for (const TilePlane& plane : std::span(pool_.get(), tiles_.size() * depth_)) {
    for (const TileView& view : plane) {
      for (const Simd line : view.cost) dearest = greater(dearest, line == unreached ? dearest : line);
    }
  }
  return !any_lane(dearest > in_all_lanes(cost_bias + lane_top / 2));
}

// Returns 0 if the field may not go there.
CostField::TileNumber CostField::add_tile(const Position& at) {
  const Span cells = cells_of(corner_of(at));
  if (!query_.window.touches(cells) || (query_.corridor != nullptr && !query_.corridor->touches(cells))) {
    has_met_the_window_ = true;
    return 0;
  }
  if (tiles_.size() == most_tiles_) {
    ran_out_of_tiles_ = true;
    return 0;
  }
  tiles_.push_back({cells.low});
  const auto number = static_cast<TileNumber>(tiles_.size());
  for (TilePlane& plane : planes_of(number)) {
    for (TileView& view : plane) view.cost.fill(in_all_lanes(unreached));
  }
  return directory_[place_of(at)] = number;
}

void CostField::wake(TileNumber tile, Cost key, unsigned direction) {
  tiles_[tile - 1].direction = direction;
  if (key >= tiles_[tile - 1].key) return;
  tiles_[tile - 1].key = key;
  queue_->push(key, {tile, static_cast<std::int32_t>(key)});
}

// For the line of cells from `first` that a move in this direction enters.
Simd CostField::estimate_along(unsigned direction, const Position& first) const {
  const Simd down = direction == along_row ? lane_numbers : Simd{};
  const Position origin = query_.aims.front().low;
  const Simd row = near_lanes(first.row - origin.row) + down;
  const Simd col = near_lanes(first.col - origin.col) + lane_numbers - down;
  const Simd per_step = in_all_lanes(estimate_.per_step);
  const Simd per_side_step = in_all_lanes(estimate_.per_side_step);
  const auto gap = [](Simd at, Simd low, Simd high) {
    return lesser(greater(greater(low - at, at - high), Simd{}), in_all_lanes(farthest_aim));
  };
  Simd least = in_all_lanes(lane_top);
  for (const Aim& aim : aims_) {
    const Simd rows = gap(row, aim.top, aim.bottom);
    const Simd cols = gap(col, aim.left, aim.right);
    least = lesser(least, greater(rows, cols) * per_step + lesser(rows, cols) * per_side_step);
  }
  return capped_sum(least, (least >> 4) * in_all_lanes(query_.overestimate));
}

void CostField::offer(const Position& at, Cost cost) {
  if (cost >= lane_top) return;
  TileNumber number = directory_[place_of(at)];
  const auto offered = static_cast<std::int16_t>(cost + cost_bias);
  if (number != 0 && cost_at(planes_of(number)[at.layer], at) <= offered) return;
  const Cost key = cost + estimate_along(along_row, at)[0] + estimate_.by_plane[at.layer];
  if (key >= bound_ || (number == 0 && (number = add_tile(at)) == 0)) return;
  TilePlane& plane = planes_of(number)[at.layer];
  plane[along_row].cost[at.col % lane_count][at.row % lane_count] = offered;
  plane[along_col].cost[at.row % lane_count][at.col % lane_count] = offered;
  wake(number, key, along_row);
}

void CostField::paint(const FieldGround& ground, TileNumber number) {
  Tile& tile = tiles_[number - 1];
  paint_.cells = cells_of(tile.corner);
  paint_.first = tile.corner.row * paint_.row_stride + tile.corner.col * depth_;
  tile.first_exit = paint_.exits.size();
  tile.first_jump = paint_.jumps.size();
  ground.paint(paint_);
  tile.end_exit = paint_.exits.size();
  tile.end_jump = paint_.jumps.size();
  tile.is_painted = true;
  ticks_ += depth_ * ticks_per_painted_plane * (moves_.has_diagonals ? 2 : 1);

  std::fill(paint_.tolls.begin() + paint_.nodes_in_row(), paint_.tolls.end(), in_all_lanes(lane_top));
  const Simd off_board = (lane_numbers >= in_all_lanes(paint_.rows())) & lane_top;
  for (std::size_t plane = 0; plane < depth_; ++plane) {
    const FieldMoves::Plane& prices = moves_.planes[plane];
    const bool has_steps = static_cast<int>(plane) < moves_.planes_with_steps;
    SimdBlock tolls;
    SimdBlock quarters;
    for (int col = 0; col < lane_count; ++col) {
      tolls[col] = paint_.tolls[col * depth_ + plane] | off_board;
      quarters[col] = paint_.quarters[col * depth_ + plane];
    }
    for (const unsigned direction : {along_row, along_col}) {
      if (direction == along_col) tolls = transposed(tolls);
      TileView& view = planes_of(number)[plane][direction];
      const Simd straight = in_all_lanes(prices.straight[direction]);
      const Simd diagonal = in_all_lanes(prices.diagonal);
      const Simd linked = in_all_lanes(prices.from_other_plane);
      for (int line = 0; line < lane_count; ++line)
        view.from_other_plane[line] = capped_sum(tolls[line], linked);
      if (!moves_.has_diagonals) {
        for (int line = 0; line < lane_count; ++line) view.straight[line] = capped_sum(tolls[line], straight);
      } else if (has_steps) {
        if (direction == along_col) quarters = transposed(quarters);
        for (int line = 0; line < lane_count; ++line) {
          view.straight[line] = capped_sum(tolls[line], straight * quarters[line] >> 2);
          view.diagonally[line] = capped_sum(tolls[line], diagonal * quarters[line] >> 2);
        }
      }
    }
  }
}

void CostField::use_doors(TileNumber number) {
  const Tile tile = tiles_[number - 1];
  for (std::size_t index = tile.first_exit; index < tile.end_exit; ++index)
    bound_ = std::min(bound_, cost_from(paint_.exits[index].at) + paint_.exits[index].price);
  for (std::size_t index = tile.first_jump; index < tile.end_jump; ++index)
    offer(paint_.jumps[index].to, cost_from(paint_.jumps[index].from) + paint_.jumps[index].price);
}

// To the next tile in this direction, backward (-1) or forward (1).
void CostField::offer_edge(TileNumber number, unsigned direction, int way) {
  Position first = tiles_[number - 1].corner;
  (direction == along_row ? first.col : first.row) += way < 0 ? -1 : lane_count;
  if (!extent_.covers(first)) return;
  const int own_line = way < 0 ? 0 : lane_count - 1;
  const int next_line = lane_count - 1 - own_line;
  TileNumber next = directory_[place_of(first)];
  const std::span<const TilePlane> own = planes_of(number);
  const Simd none = in_all_lanes(unreached);
  Simd gains = none;
  for (int plane = 0; plane < moves_.planes_with_steps; ++plane) {
    const Simd offered = scratch_[plane][0] = offer_of(own[plane][direction], own_line, moves_.has_diagonals);
    const Simd held = next == 0 ? none : planes_of(next)[plane][direction].cost[next_line];
    gains = lesser(gains, (offered < held ? offered : none) + in_all_lanes(estimate_.by_plane[plane]));
  }
  if (!any_lane(gains < none)) return;
  const Simd keys = gains + estimate_along(direction, first);
  const Cost key = least_lane(gains < none ? keys : in_all_lanes(lane_top)) - cost_bias;
  if (key >= bound_ || (next == 0 && (next = add_tile(first)) == 0)) return;
  for (int plane = 0; plane < moves_.planes_with_steps; ++plane) {
    Simd& held = planes_of(next)[plane][direction].cost[next_line];
    held = lesser(held, scratch_[plane][0]);
  }
  wake(next, key, direction);
}

void CostField::offer_corners(TileNumber number) {
  const Position corner = tiles_[number - 1].corner;
  for (const int row : {0, lane_count - 1}) {
    for (const int col : {0, lane_count - 1}) {
      Position beyond{corner.row + (row == 0 ? -1 : lane_count), corner.col + (col == 0 ? -1 : lane_count)};
      if (!extent_.covers(beyond)) continue;
      for (; beyond.layer < moves_.planes_with_steps; ++beyond.layer) {
        const TileView& view = planes_of(number)[beyond.layer][along_col];
        offer(beyond, view.cost[row][col] + view.diagonally[row][col] - cost_bias);
      }
    }
  }
}

}  // namespace wb
