// A board of one layer and two-pin nets, read the obvious way: YAML::LoadFile and a byte a cell.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/position.hpp"

namespace wb::bench {

struct SimpleNet {
  std::string name;
  Position source;
  Position target;
};

struct SimpleBoard {
  int rows = 0;
  int cols = 0;
  std::vector<char> blocked;
  std::vector<SimpleNet> nets;

  int cell_of(const Position& at) const { return at.row * cols + at.col; }
  bool is_blocked(int row, int col) const { return blocked[row * cols + col] != 0; }
};

// Knows `rows`, `cols`, `map`, `map_file`, `obstacles` as positions, `start`, `end` and `nets`.
SimpleBoard load_simple_board(const std::filesystem::path& file);

}  // namespace wb::bench
