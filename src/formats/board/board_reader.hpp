// The bytes of a board file to a Board.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "formats/board/read_hooks.hpp"
#include "formats/steering/request.hpp"
#include "model/board.hpp"

namespace wb {

// A board file that names a circuit board in place of a grid.
struct PcbReference {
  std::string name;
  std::string description;
  std::string file;                      // As written: relative to the board.
  Place file_place;                      // Of the `pcb_file` key's value.
  std::optional<double> edge_clearance;  // In mm.
  Expectation expect;
  SteeringRequest steering;
};

using BoardFile = std::variant<Board, PcbReference>;

// Throws InputError at the first fault.
BoardFile read_board(std::string_view bytes, const ReadHooks& hooks = {});

}  // namespace wb
