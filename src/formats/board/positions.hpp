// Positions and rectangles, checked against a board's size.
#pragma once

#include <optional>

#include "formats/yaml/values.hpp"
#include "model/board.hpp"

namespace wb {

// Without a layer, the position has `every_layer`.
Position read_position(yaml::Node node, const Board& board);
Position read_position(const yaml::Field& field, const Board& board);

struct RectangleKeys {
  std::optional<yaml::Field> from, to, layer;
};

Rectangle read_rectangle(yaml::Node mapping, const RectangleKeys& keys, const Board& board);

// Why a row and a column, counted from 1, are not on a board of this size; nothing if they are.
std::optional<std::string> why_off_board(std::int64_t row, std::int64_t col, int rows, int cols);

}  // namespace wb
