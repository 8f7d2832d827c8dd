// A board and its wires as SVG markup, for a file of its own or for the report.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "copper/pcb.hpp"
#include "draw/palette.hpp"
#include "model/board.hpp"
#include "model/result.hpp"

namespace wb::draw {

struct LegendKey {
  std::string label;
  std::string symbol;       // Markup that fills 20 by 12 pixels.
  int layer = every_layer;  // The layer that it stands for, if one.
};

// Where a grid's cells lie in its picture, in pixels.
struct CellLayout {
  double left = 0;
  double top = 0;
  double size = 0;
  int rows = 0;
  int cols = 0;
};

// Where a circuit board lies in its picture, in the millimetres of its file.
struct MillimetreScale {
  double left = 0;   // The x of the picture's left side.
  double top = 0;    // The y of its top.
  double right = 0;  // What a pixel to the right adds to x.
  double down = 0;   // What a pixel down adds to y.
};

// In the markup, `data-layer` marks what lies on one layer and `data-net` what belongs to one net.
// A grid's groups of `wires` and `pins` have those classes.
struct Picture {
  double width = 0;  // In pixels.
  double height = 0;
  std::optional<CellLayout> cells;
  std::string markup;
  std::vector<std::string> nets;  // The name for each value of `data-net`.
  std::vector<LegendKey> legend;
  std::vector<std::string> notes;  // What was left out or simplified.
  std::optional<MillimetreScale> millimetres;
};

// Nets are matched by name and wires off the board are skipped, so the result may be of an older board.
// Detail is given up to keep the markup near `max_bytes`.
Picture picture_of(const Board& board, const BoardResult& result, std::size_t max_bytes);
Picture picture_of(const Pcb& pcb, const BoardResult& result, std::size_t max_bytes);

// The result of each name, or null.
std::vector<const NetResult*> results_by_name(const std::vector<std::string>& names,
                                              const BoardResult& result);

// The connections to draw as missing. Where a failed net does not list them, its pins in a chain.
std::vector<OpenConnection> open_connections(const NetResult& net, std::size_t pin_count);

// A `title` element, which viewers show as a tooltip.
std::string tooltip(std::string_view text);

LegendKey wire_key(std::string label, Colour colour, int layer);
LegendKey area_key(std::string label, Colour colour, double opacity);
LegendKey dot_key(std::string label, Colour colour);
LegendKey via_key();
LegendKey open_key();

}  // namespace wb::draw
