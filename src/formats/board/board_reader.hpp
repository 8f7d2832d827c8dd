// The bytes of a board file to a Board.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "formats/board/read_hooks.hpp"
#include "model/board.hpp"

namespace wb {

// A board file that names a Specctra DSN file in place of a grid.
struct PcbReference {
  std::string name;
  std::string description;
  std::string file;                      // As written: relative to the board.
  Place file_place;                      // Of the `pcb_file` key's value.
  std::optional<double> edge_clearance;  // In mm.
  Expectation expect;
};

using BoardFile = std::variant<Board, PcbReference>;

// Throws InputError at the first fault.
BoardFile read_board(std::string_view bytes, const ReadHooks& hooks = {});

}  // namespace wb
