// The room that a text takes.
#pragma once

#include <string>
#include <vector>

#include "formats/kicad/board.hpp"

namespace wb::kicad {

struct Lettering {
  std::vector<Shape> words;  // Each surely holds its part of the text.
  Shape whole;               // The box round them all, which is what a pour keeps clear of.
};

// Of a text or a field. It has no words if it is hidden or blank.
Lettering read_text(Item item, const Part* part, const Board& board);
// Of a text box or a table's cell.
Shape read_text_box(Item item, const Part* part, const Board& board);

}  // namespace wb::kicad
