#include "search/field_tiles.hpp"

namespace wb {
namespace {

constexpr std::size_t most_pool_bytes = 48 << 20;

// Leaves room for costs below this one and more above. Neighbours mostly get the same base.
Cost base_for(Cost cost) {
  constexpr Cost grain = (lane_top + 1) / 4;
  return std::max<Cost>(0, cost / grain - 1) * grain;
}

}  // namespace

FieldTiles::FieldTiles(const Span& extent)
    : extent_(extent),
      depth_(extent.high.layer + 1),
      tiles_in_row_(extent.high.col / lane_count + 1),
      directory_(tiles_in_row_ * (extent.high.row / lane_count + 1)),
      most_tiles_(std::min(directory_.size(), most_pool_bytes / sizeof(TilePlane) / depth_)) {}

std::size_t FieldTiles::bytes(std::size_t nodes) {
  constexpr std::size_t nodes_in_plane = lane_count * lane_count / 2;  // Tiles on the rim are partly empty.
  const std::size_t planes = nodes / nodes_in_plane + 1;
  return std::min(most_pool_bytes / sizeof(TilePlane), planes) * (sizeof(TilePlane) + sizeof(FieldTile)) +
         planes * sizeof(void*);
}

void FieldTiles::clear() {
  if (!pool_) {
    pool_ = std::make_unique_for_overwrite<TilePlane[]>(most_tiles_ * depth_);
    tiles_.reserve(most_tiles_);
  }
  for (const FieldTile& tile : tiles_) directory_[place_of(tile.cells.low)] = nullptr;
  tiles_.clear();
  has_overflowed_ = false;
}

Span FieldTiles::cells_round(const Position& at) const {
  const Position corner{at.row & -lane_count, at.col & -lane_count};
  return {corner,
          {std::min(corner.row + lane_count - 1, extent_.high.row),
           std::min(corner.col + lane_count - 1, extent_.high.col), extent_.high.layer}};
}

FieldTile& FieldTiles::add(const Span& cells, Cost least_cost) {
  tiles_.push_back({{&pool_[tiles_.size() * depth_], depth_}, cells, base_for(least_cost)});
  for (TilePlane& plane : tiles_.back().planes) {
    for (TileView& view : plane) view.cost.fill(in_all_lanes(unreached));
  }
  return *(directory_[place_of(cells.low)] = &tiles_.back());
}

Simd FieldTiles::raised(Simd line, Cost amount) {
  const Simd rise = in_all_lanes(lane_price(amount));
  const Simd result = lesser(line, unreached - rise) + rise;
  has_overflowed_ |= any_lane((line < unreached) & (result == unreached));
  return result;
}

void FieldTiles::make_room_for(Cost cost, FieldTile& tile) {
  if (cost >= tile.base) return;
  for (TilePlane& plane : tile.planes) {
    for (TileView& view : plane) {
      for (Simd& line : view.cost) line = raised(line, tile.base - base_for(cost));
    }
  }
  tile.base = base_for(cost);
}

void FieldTiles::lower(FieldTile& tile, const Position& at, Cost cost) {
  make_room_for(cost, tile);
  if (cost - tile.base >= lane_top) {
    has_overflowed_ = true;
    return;
  }
  const auto lane = static_cast<std::int16_t>(cost - tile.base + cost_bias);
  tile.planes[at.layer][along_row].cost[at.col % lane_count][at.row % lane_count] = lane;
  tile.planes[at.layer][along_col].cost[at.row % lane_count][at.col % lane_count] = lane;
}

void FieldTiles::convert(std::span<Simd> lines, Cost base, FieldTile& tile) {
  if (base == tile.base) return;
  const int least = least_lane(least_of(lines));
  if (least >= unreached) return;
  make_room_for(base + least - cost_bias, tile);
  for (Simd& line : lines) {
    if (base >= tile.base) {
      line = raised(line, base - tile.base);
    } else {
      line = line < unreached ? line - in_all_lanes(tile.base - base) : line;
    }
  }
}

bool FieldTiles::may_have_overflowed() const {
  Simd is_high{};
  for (const TilePlane& plane : std::span(pool_.get(), tiles_.size() * depth_)) {
    for (const TileView& view : plane) {
      for (const Simd line : view.cost) is_high |= (line < unreached) & (line >= unreached - lane_top / 4);
    }
  }
  return has_overflowed_ || any_lane(is_high);
}

}  // namespace wb
