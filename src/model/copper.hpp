// A wire on a printed circuit board.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace wb {

using Nanometres = std::int64_t;

// x grows to the right and y upward, as in Specctra files.
struct Point {
  Nanometres x = 0;
  Nanometres y = 0;

  friend auto operator<=>(const Point&, const Point&) = default;
};

struct Track {
  int layer = 0;
  Nanometres width = 0;
  std::vector<Point> points;  // Two or more; ends and corners are round.
};

struct Via {
  Point at;
  int type = 0;  // Index into the board's via types.
};

struct Copper {
  std::vector<Track> tracks;
  std::vector<Via> vias;
};

}  // namespace wb
