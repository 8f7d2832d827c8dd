// The copper of a pad on one layer, before the pad is placed.
#pragma once

#include <string_view>
#include <vector>

#include "formats/kicad/curves.hpp"

namespace wb::kicad {

struct PadForm {
  std::vector<Shape> shapes;  // About the pad's position. A custom pad's anchor is first.
  Point size;
  Point offset;  // From the pad's position, where its hole is, to the middle of its copper.
  bool is_round = false;
  bool is_oval = false;  // Or round.
  bool has_round_anchor = false;
  bool has_spoke_templates = false;
  bool pours_avoid_hull = false;
};

// `item` is a pad, or one layer of its stack. `shape` is the word that names the shape.
PadForm read_pad_form(Item item, Item shape);

}  // namespace wb::kicad
