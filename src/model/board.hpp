// A grid board, as read from a file or built in memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/bit_grid.hpp"
#include "model/expectation.hpp"
#include "model/position.hpp"

namespace wb {

enum class Mode { exclusive, independent };

struct Net {
  std::string name;
  std::vector<Position> pins;  // Two or more. A through pin has `every_layer`, also on a board of one layer.
  Expectation expect;
  Place place;
};

struct Layer {
  std::string name;  // May be empty.
  BitGrid blocked;
};

struct CostRegion {
  Rectangle area;
  std::int64_t extra = 0;
};

struct Costs {
  std::int64_t via = 10;
  std::int64_t bend = 0;
  std::vector<CostRegion> regions;
};

// Every position on it lies inside it, and in `exclusive` mode no two nets have a pin on one cell.
struct Board {
  std::string name;
  std::string description;
  int rows = 0;
  int cols = 0;
  std::vector<Layer> layers;
  std::vector<Net> nets;
  Mode mode = Mode::exclusive;
  Costs costs;
  Expectation expect;

  int layer_count() const { return static_cast<int>(layers.size()); }
  std::int64_t cell_count() const { return std::int64_t{rows} * cols * layer_count(); }
  bool is_blocked(const Position& cell) const { return layers[cell.layer].blocked.test(cell.row, cell.col); }
  bool contains(const Position& cell) const {
    return cell.row >= 0 && cell.row < rows && cell.col >= 0 && cell.col < cols && cell.layer >= 0 &&
           cell.layer < layer_count();
  }

  // The layers that a pin or a rectangle with this `layer` covers are first_layer to last_layer.
  static int first_layer(int layer) { return layer == every_layer ? 0 : layer; }
  int last_layer(int layer) const { return layer == every_layer ? layer_count() - 1 : layer; }
};

inline bool nets_compete(const Board& board) {
  return board.mode == Mode::exclusive && board.nets.size() > 1;
}

Board empty_board(int rows, int cols, int layers);

// As a user writes it: "[3, 4]" or "[3, 4, 2]".
std::string position_text(const Position& position, int layer_count);

}  // namespace wb
