// A wire on a printed circuit board.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace wb {

using Nanometres = std::int64_t;

// In the coordinates of the board's file.
struct Point {
  Nanometres x = 0;
  Nanometres y = 0;

  friend auto operator<=>(const Point&, const Point&) = default;
};

struct Track {
  int layer = 0;
  Nanometres width = 0;
  std::vector<Point> points;  // Two or more; ends and corners are round.
  bool is_locked = false;
  int source = -1;  // For the board's own wiring: which item of its file it is, as the format numbers them.
};

struct Via {
  Point at;
  int type = 0;  // Index into the board's via types.
  bool is_locked = false;
  int source = -1;
};

struct Copper {
  std::vector<Track> tracks;
  std::vector<Via> vias;
};

}  // namespace wb
