// Lines, arcs, circles, rectangles, polygons and curves: on the board, in a footprint or in a custom pad.
#pragma once

#include <optional>
#include <string_view>

#include "formats/kicad/curves.hpp"

namespace wb::kicad {

struct Figure {
  Line path;                  // The centre line. A closed one ends where it starts.
  Shape area;                 // All that it covers.
  Nanometres half_width = 0;  // Of its line, with the doubt.
  Nanometres doubt = 0;       // How far KiCad's centre line may lie from `path`.
};

bool is_figure(std::string_view keyword);

// None for a polygon with no corners.
std::optional<Figure> read_figure(Item item, const Placement& placement);

// About the origin. An oval is one whose radius is half its smaller side.
Shape rounded_rectangle(Point size, Nanometres radius);

}  // namespace wb::kicad
