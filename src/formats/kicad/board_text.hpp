// A board's text, and what a routed copy of it needs to know.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "copper/pcb.hpp"
#include "formats/kicad/layers.hpp"
#include "formats/kicad/nets.hpp"
#include "formats/kicad/settings.hpp"
#include "model/result.hpp"

namespace wb::kicad {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A track or a via of the file. Its index is its `source`.
struct WiringText {
  Span span;
  std::string id;
  LayerSet layers = 0;  // None if it is on no layer of the board, and so is not in the model.
  Box box;
};

// A zone that was saved with its fill.
struct FillText {
  std::vector<Span> spans;
  LayerSet layers = 0;
  Box box;
};

struct BoardText {
  std::string text;
  int version = 0;
  Layers layers;
  Nets nets;
  Settings settings;
  std::vector<WiringText> wiring;
  std::vector<FillText> fills;
  std::size_t insert_at = 0;  // Where new wiring goes.
};

// Leaves out the wiring that `pcb` no longer has, and the fills that the changes make stale.
std::string write_routed(const BoardText& board, const Pcb& pcb, const Routing& routing);

// Throws InputError, also if anything but wiring and fills differs from the board.
Session read_routed(const BoardText& board, const Pcb& pcb, std::string_view bytes);

// For each item of `board.wiring`: its net if `pcb` still has it, or none.
std::vector<std::optional<int>> kept_wiring(const BoardText& board, const Pcb& pcb);

}  // namespace wb::kicad
