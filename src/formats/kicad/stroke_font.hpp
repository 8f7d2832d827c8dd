// How far text reaches in KiCad's own font, which wirebatch does not have.
#pragma once

#include <string_view>
#include <vector>

#include "copper/shape.hpp"

namespace wb::kicad {

struct TextStyle {
  Point size;
  Nanometres pen = 0;
  Nanometres written_pen = 0;  // Before it was fitted to the size.
  double line_spacing = 1;
  double along = 0.5;  // Where the anchor is: 0 at the left, 1 at the right.
  double down = 0.5;   // 0 at the top, 1 at the bottom.
  bool is_italic = false;
  bool is_mirrored = false;
  bool is_other_font = false;
};

// Stands in a text for a character that is not known, such as one of a variable's value.
inline constexpr char unknown_character = '\x7f';

// Boxes about the anchor that hold the centre lines of the strokes: one for each word, or for each line
// whose widths are not all known.
std::vector<Box> stroke_boxes(std::string_view text, const TextStyle& style);

}  // namespace wb::kicad
