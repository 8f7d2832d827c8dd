// A board and its wires as an SVG document.
#pragma once

#include <string>
#include <string_view>

#include "copper/pcb.hpp"
#include "model/board.hpp"
#include "model/result.hpp"

namespace wb {

// Near the start of every picture, so that a stale one can be told from a user's file.
inline constexpr std::string_view svg_signature = "<!-- Drawn by wirebatch -->";

// The same bytes for the same board and result. The result's nets are the board's, in order.
std::string draw_svg(const Board& board, const BoardResult& result);
std::string draw_svg(const Pcb& pcb, const BoardResult& result);

}  // namespace wb
