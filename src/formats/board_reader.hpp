// The bytes of a board file to a Board.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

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

// What the reader needs from outside. Either may be empty; without `read_file`, a `map_file` is an error.
struct ReadHooks {
  // The bytes of a file named relative to the board. The message of an InputError, such as "no such file",
  // is reported after the file's name, at its place in the board.
  std::function<std::string(const std::string& name)> read_file;
  // Told the size of each large allocation (the grid, a decoded image) before it is made. It may wait or
  // throw. The sizes add up.
  std::function<void(std::int64_t bytes)> before_allocating;
};

// Throws InputError at the first fault.
BoardFile read_board(std::string_view bytes, const ReadHooks& hooks = {});

}  // namespace wb
