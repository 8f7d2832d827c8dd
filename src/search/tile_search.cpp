#include "search/tile_search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace wb {
namespace {

constexpr int steps_between_polls = 1 << 16;
constexpr std::size_t most_regions = 4;

int tiles_along(int cells) { return (cells + tile_side - 1) / tile_side; }

std::size_t tile_count(int rows, int cols) {
  return static_cast<std::size_t>(tiles_along(rows)) * (tiles_along(cols) + 1) + 1;
}

std::size_t queue_size(std::size_t tiles) { return std::bit_ceil(tiles); }

// Of the tile whose first cell this is.
TileBits free_cells(const BitGrid& blocked, int top, int left) {
  const TileBits on_board = first_tile_row >> std::max(0, left + tile_side - blocked.cols());
  TileBits free = 0;
  for (int row = 0; row < std::min(tile_side, blocked.rows() - top); ++row)
    free |= (~blocked.row_words(top + row)[left / 64] >> (left % 64) & on_board) << (tile_side * row);
  return free;
}

// The cells of a tile from which a heading leads to a row or column of the same tile, and that line itself.
TileBits up_to(const TileHeading& heading, const Position& line) {
  const int row = line.row & 7;
  const int col = line.col & 7;
  if (heading.cols > 0) return first_tile_col * (0xffU >> (7 - col));
  if (heading.cols < 0) return first_tile_col * ((0xffU << col) & 0xff);
  return heading.rows > 0 ? whole_tile >> (tile_side * (7 - row)) : whole_tile << (tile_side * row);
}

}  // namespace

// One search. It leaves the tiles as it found them.
class TileSearch::Query {
 public:
  Query(TileSearch& search, const Position& target, const Stop& stop)
      : search_(search),
        tiles_(search.tiles_.data()),
        queue_(search.queue_.get()),
        level_tiles_(search.level_tiles_.get()),
        touched_(search.touched_.get()),
        queue_mask_(queue_size(search.tiles_.size()) - 1),
        stride_(search.stride_),
        last_tile_(static_cast<std::ptrdiff_t>(search.tiles_.size()) - 1),
        target_(target),
        target_col_(target.col / tile_side),
        target_row_start_(search.tile_index(target.row, 0)),
        stop_(stop) {}

  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;

  ~Query() {
    for (; head_ != tail_; ++head_) tiles_[queue_[head_ & queue_mask_]].seeds = 0;
    for (std::size_t i = 0; i < touched_count_; ++i) {
      Tile& tile = tiles_[touched_[i]];
      tile.may_be.fill(tile.may_be[0] | tile.may_be[1]);
      tile.last_level = 0;
    }
  }

  // Labels whole levels until one holds the target. Every cell of every shortest path is labelled by then.
  [[gnu::flatten]] bool label_from(const Position& source) {
    const Tile& goal = tiles_[search_.tile_index(target_.row, target_.col)];
    sow(search_.tile_index(source.row, source.col), tile_bit(source.row, source.col));
    while (head_ != tail_) {
      ++level_;
      level_count_ = 0;
      do {
        if (must_stop()) return false;
        flood_tile(queue_[head_++ & queue_mask_]);
      } while (head_ != tail_);
      if ((goal.reached() & tile_bit(target_.row, target_.col)) != 0) return true;
      head_ = tail_ = 0;
      for (std::size_t i = 0; i < level_count_; ++i) sow_detours(level_tiles_[i]);
    }
    return false;
  }

  // Lists the corners from the target to the source, as cell numbers.
  bool walk_back(const Position& source, std::vector<std::uint32_t>& corners) {
    Position at = target_;
    int parity = level_ & 1;
    const TileHeading* last = nullptr;
    const auto step = [&](const TileHeading& heading, bool inside, bool toward_target) {
      const int row = at.row + heading.rows;
      const int col = at.col + heading.cols;
      // Back toward the target undoes a detour.
      const int wanted = parity ^ static_cast<int>(toward_target);
      if (!inside || !has_parity(row, col, wanted)) return false;
      if (last != &heading) corners.push_back(at.row * search_.cols_ + at.col);
      last = &heading;
      at = {row, col};
      parity = wanted;
      return true;
    };
    while (at.row != source.row || at.col != source.col) {
      if (must_stop()) return false;
      if (step(rightward, true, at.col < target_.col)) continue;
      if (step(downward, at.row + 1 < search_.rows_, at.row < target_.row)) continue;
      if (step(leftward, true, at.col > target_.col)) continue;
      step(upward, true, at.row > target_.row);
    }
    corners.push_back(at.row * search_.cols_ + at.col);
    return true;
  }

  std::int64_t steps() const { return static_cast<std::int64_t>(steps_); }
  bool is_large() const { return 16 * touched_count_ > search_.tiles_.size(); }

  std::vector<TileBits> reached() const {
    std::vector<TileBits> cells(search_.tiles_.size());
    std::ranges::transform(search_.tiles_, cells.begin(), &Tile::reached);
    return cells;
  }

 private:
  bool must_stop() { return ++steps_ % steps_between_polls == 0 && stop_.requested(); }

  bool has_parity(int row, int col, int parity) const {
    const Tile& tile = tiles_[search_.tile_index(row, col)];
    return (tile.may_be[parity] & ~tile.may_be[parity ^ 1] & tile_bit(row, col)) != 0;
  }

  // The lists grow without branches: whether a tile joins one is as good as random.
  void sow(std::ptrdiff_t index, TileBits cells) {
    Tile& tile = tiles_[index];
    cells &= tile.open();
    queue_[tail_ & queue_mask_] = static_cast<int>(index);
    tail_ += static_cast<unsigned>(cells != 0) & static_cast<unsigned>(tile.seeds == 0);
    tile.seeds |= cells;
  }

  void claim(int index, TileBits cells) {
    Tile& tile = tiles_[index];
    tile.may_be[~level_ & 1] &= ~cells;
    tile.seeds = 0;
    touched_[touched_count_] = index;
    touched_count_ += static_cast<unsigned>(tile.last_level == 0);
    level_tiles_[level_count_] = index;
    level_count_ += static_cast<unsigned>(tile.last_level != level_);
    tile.last_level = static_cast<int>(level_);
  }

  void flood_tile(int index) {
    const Tile& tile = tiles_[index];
    const std::ptrdiff_t past_target_row = index - target_row_start_;
    const TileHeading& sideways = tile.col < target_col_ ? rightward : leftward;
    const TileHeading& lengthways = past_target_row < 0 ? downward : upward;
    const bool in_target_col = tile.col == target_col_;
    const bool in_target_row = past_target_row >= 0 && past_target_row < stride_;
    const TileBits cells =
        in_target_col || in_target_row
            ? flood_in_line(tile, in_target_col ? nullptr : &sideways, in_target_row ? nullptr : &lengthways)
            : flood(tile.seeds, tile.open(), sideways, lengthways);
    claim(index, cells);
    if (!in_target_col) sow(index + sideways.cols, sideways.across(cells));
    if (!in_target_row) sow(index + lengthways.rows * stride_, lengthways.across(cells));
  }

  // A tile in line with the target has no one heading on that axis: each side of the line floods toward it.
  TileBits flood_in_line(const Tile& tile, const TileHeading* sideways, const TileHeading* lengthways) const {
    const auto flood_side = [&](TileBits open, const TileHeading& heading) {
      if (lengthways != nullptr) return flood(tile.seeds, open, heading, *lengthways);
      return flood(tile.seeds, open & up_to(downward, target_), heading, downward) |
             flood(tile.seeds, open & up_to(upward, target_), heading, upward);
    };
    if (sideways != nullptr) return flood_side(tile.open(), *sideways);
    return flood_side(tile.open() & up_to(rightward, target_), rightward) |
           flood_side(tile.open() & up_to(leftward, target_), leftward);
  }

  // Once a level is complete, any open cell beside a reached one is a detour further.
  void sow_detours(std::ptrdiff_t index) {
    const TileBits cells = tiles_[index].reached();
    sow(index,
        rightward.within(cells) | downward.within(cells) | leftward.within(cells) | upward.within(cells));
    sow(index + 1, rightward.across(cells));
    sow(index - 1, leftward.across(cells));
    sow(std::min(index + stride_, last_tile_), downward.across(cells));
    sow(std::max(index - stride_, std::ptrdiff_t{0}), upward.across(cells));
  }

  const TileSearch& search_;
  Tile* const tiles_;
  int* const queue_;  // A ring.
  int* const level_tiles_;
  int* const touched_;
  const std::size_t queue_mask_;
  const std::ptrdiff_t stride_;
  const std::ptrdiff_t last_tile_;
  const Position target_;
  const int target_col_;
  const std::ptrdiff_t target_row_start_;
  const Stop& stop_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::size_t level_count_ = 0;
  std::size_t touched_count_ = 0;
  std::size_t steps_ = 0;
  std::ptrdiff_t level_ = 0;
};

TileSearch::TileSearch(const BitGrid& blocked)
    : blocked_(blocked), rows_(blocked.rows()), cols_(blocked.cols()), stride_(tiles_along(cols_) + 1) {
  const std::size_t count = tile_count(rows_, cols_);
  tiles_.reserve(count);
  queue_.reset(new int[queue_size(count)]);
  level_tiles_.reset(new int[count]);
  touched_.reset(new int[count]);
}

// On the largest boards this takes seconds, so it can be stopped and taken up again.
bool TileSearch::lay_tiles(const Stop& stop) {
  const auto count = static_cast<int>(tile_count(rows_, cols_));
  for (auto index = static_cast<int>(tiles_.size()); index < count; ++index) {
    if (index % steps_between_polls == 0 && stop.requested()) return false;
    const int col = index % stride_ - 1;
    const TileBits free = col < 0 ? 0 : free_cells(blocked_, index / stride_ * tile_side, col * tile_side);
    tiles_.push_back({.may_be = {free, free}, .col = col});
  }
  return true;
}

Path TileSearch::find_path(const Position& source, const Position& target, const Stop& stop) {
  steps_ = 0;
  if (!lay_tiles(stop) || known_apart(source, target)) return {};
  // A lone search has no use for its region, and on a huge board no room for it.
  const bool keeps_region = std::exchange(has_searched_, true) && regions_.size() < most_regions;
  Query query(*this, target, stop);
  corners_.clear();
  const bool found = query.label_from(source) && query.walk_back(source, corners_);
  steps_ = query.steps();
  if (!found) {
    if (keeps_region && query.is_large() && !stop.requested()) regions_.push_back(query.reached());
    return {};
  }
  Path path(corners_.size());
  std::transform(corners_.rbegin(), corners_.rend(), path.begin(), [&](std::uint32_t cell) {
    return Position{static_cast<int>(cell / cols_), static_cast<int>(cell % cols_)};
  });
  return path;
}

bool TileSearch::known_apart(const Position& first, const Position& second) const {
  return std::ranges::any_of(regions_, [&](const std::vector<TileBits>& region) {
    const auto holds = [&](const Position& cell) {
      return (region[tile_index(cell.row, cell.col)] & tile_bit(cell.row, cell.col)) != 0;
    };
    return holds(first) != holds(second);
  });
}

std::uint64_t TileSearch::memory(int rows, int cols, std::size_t searches) {
  const std::size_t tiles = tile_count(rows, cols);
  const std::size_t regions = searches > 1 ? std::min(searches - 1, most_regions) : 0;
  return tiles * (sizeof(Tile) + regions * sizeof(TileBits)) + (2 * tiles + queue_size(tiles)) * sizeof(int);
}

}  // namespace wb
