// A set of cells as one SVG element.
#pragma once

#include <cstdint>
#include <string>

#include "draw/palette.hpp"
#include "model/bit_grid.hpp"

namespace wb::draw {

bool has_cells(const BitGrid& cells);

// A cell is a unit square, the first at the origin. A few runs of cells make a path, and many an embedded
// PNG, which is shrunk to `max_pixels` if need be.
std::string draw_cells(const BitGrid& cells, Colour colour, std::int64_t max_pixels);

}  // namespace wb::draw
