// Breadth-first search on 8×8 bit tiles, ordered by detours (Hadlock).
//
// A move toward the target is free and a move away is a detour, so a cell's distance from the source follows
// from its level: the fewest detours that reach it. Each level is flooded a whole tile at a time. The levels
// of two neighbours differ by at most one, so a level's parity is all that the walk back needs.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "model/bit_grid.hpp"
#include "model/position.hpp"
#include "model/stop.hpp"
#include "search/tile_bits.hpp"

namespace wb {

// A workspace for one thread. A search takes time only for the tiles that it reaches.
class TileSearch {
 public:
  explicit TileSearch(const BitGrid& blocked);

  // The corners of the textbook path between two free cells. Empty if there is none, or if `stop` came first.
  Path find_path(const Position& source, const Position& target, const Stop& stop);

  // Tiles flooded and cells walked by the last search.
  std::int64_t steps() const { return steps_; }

  static std::uint64_t memory(int rows, int cols, std::size_t searches);

 private:
  struct Tile {
    // The cells whose level may be even, and odd: an obstacle is in neither, and a free cell is in both
    // until it is reached.
    std::array<TileBits, 2> may_be{};
    TileBits seeds = 0;  // Cells of this level to flood from. A tile is in the queue while it has any.
    int col = 0;
    int last_level = 0;  // The last one that reached it, counted from 1.

    TileBits open() const { return may_be[0] & may_be[1]; }
    TileBits reached() const { return may_be[0] ^ may_be[1]; }
  };
  class Query;

  int tile_index(int row, int col) const { return (row >> 3) * stride_ + (col >> 3) + 1; }

  bool lay_tiles(const Stop& stop);
  bool known_apart(const Position& first, const Position& second) const;

  const BitGrid& blocked_;
  int rows_;
  int cols_;
  int stride_;
  std::vector<Tile> tiles_;  // Row by row, with a solid tile before each row and after the last.
  // Lists of tiles. They are left uninitialised, so that only the part in use takes memory.
  std::unique_ptr<int[]> queue_;
  std::unique_ptr<int[]> level_tiles_;
  std::unique_ptr<int[]> touched_;
  std::vector<std::uint32_t> corners_;
  // A search that fails has flooded a whole region. A few large ones are kept, so as not to flood them again.
  std::vector<std::vector<TileBits>> regions_;
  bool has_searched_ = false;
  std::int64_t steps_ = 0;
};

}  // namespace wb
