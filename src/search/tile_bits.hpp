// Sets of cells in an 8×8 tile, and moves on all of them at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace wb {

// Bit 8 * row + col.
using TileBits = std::uint64_t;

inline constexpr int tile_side = 8;
inline constexpr TileBits whole_tile = ~TileBits{0};
inline constexpr TileBits first_tile_row = 0xff;
inline constexpr TileBits first_tile_col = 0x0101010101010101;

// Of a cell of the board, in its tile.
inline int tile_bit_index(int row, int col) { return (row & 7) * tile_side + (col & 7); }
inline TileBits tile_bit(int row, int col) { return TileBits{1} << tile_bit_index(row, col); }

// One of the four moves.
struct TileHeading {
  int rows = 0;
  int cols = 0;
  int turn = 0;        // The rotation that moves a cell within a tile,
  int cross_turn = 0;  // and the one that takes it over the edge into the next tile,
  TileBits entry = 0;  // where it arrives on this edge.

  TileBits within(TileBits cells) const { return std::rotl(cells, turn) & ~entry; }
  TileBits across(TileBits cells) const { return std::rotl(cells, cross_turn) & entry; }
};

inline constexpr TileHeading rightward{0, 1, 1, 57, first_tile_col};
inline constexpr TileHeading downward{1, 0, 8, 8, first_tile_row};
inline constexpr TileHeading leftward{0, -1, 63, 7, first_tile_col << 7};
inline constexpr TileHeading upward{-1, 0, 56, 56, first_tile_row << 56};

// Moves cells as far as they can go one way through the open cells of a tile, by doubling (Kogge-Stone).
class Slide {
 public:
  Slide(const TileHeading& heading, TileBits open)
      : turn_(heading.turn),
        by_one_(open & ~heading.entry),
        by_two_(by_one_ & std::rotl(by_one_, turn_)),
        by_four_(by_two_ & std::rotl(by_two_, 2 * turn_)) {}

  TileBits operator()(TileBits cells) const {
    cells |= std::rotl(cells, turn_) & by_one_;
    cells |= std::rotl(cells, 2 * turn_) & by_two_;
    return cells | (std::rotl(cells, 4 * turn_) & by_four_);
  }
  bool moves(TileBits cells) const { return (std::rotl(cells, turn_) & by_one_ & ~cells) != 0; }

 private:
  int turn_;
  TileBits by_one_;  // The cells at the end of that many open steps.
  TileBits by_two_;
  TileBits by_four_;
};

// The open cells that the seeds reach by moves of two headings.
inline TileBits flood(TileBits seeds, TileBits open, const TileHeading& first, const TileHeading& second) {
  const Slide slide_first(first, open);
  const Slide slide_second(second, open);
  TileBits cells = seeds & open;
  do {
    cells = slide_second(slide_first(cells));
  } while (slide_first.moves(cells));
  return cells;
}

}  // namespace wb
