#include "formats/board/positions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text/numbers.hpp"

namespace wb {
namespace {

using yaml::Kind;
using yaml::Node;

int read_layer(Node node, const Board& board) {
  const std::int64_t layer = yaml::whole_number(node, "a layer");
  if (layer < 1)
    node.fail(fmt::format("there is no layer {}; layers, like all positions, count from 1", layer));
  if (layer > board.layer_count()) {
    node.fail(fmt::format("there is no layer {}, as the board has {}; raise 'layers' to have more", layer,
                          board.layer_count()));
  }
  return static_cast<int>(layer) - 1;
}

void require_coordinates(Node node) {
  if (node.kind() != Kind::list) {
    node.fail(fmt::format("a position is [row, col] or [row, col, layer] in square brackets, not {}",
                          yaml::described(node)));
  }
  for (const Node coordinate : node) {
    if (coordinate.kind() == Kind::null && coordinate.text().empty())
      coordinate.fail("a coordinate is empty; write a number, or remove the extra comma");
    if (coordinate.kind() == Kind::list)
      coordinate.fail(
          "a position holds numbers, not lists; write [row, col], or {from: ..., to: ...} for a rectangle");
  }
  if (node.size() == 2 || node.size() == 3) return;
  if (node.size() == 1 && (*node.begin()).kind() == Kind::scalar &&
      !parse_whole_number((*node.begin()).text())) {
    node.fail("a position needs a comma between its numbers: [row, col]");
  }
  node.fail(fmt::format("a position has 2 or 3 numbers, [row, col] or [row, col, layer], and this has {}",
                        node.size()));
}

Position read_corner(const yaml::Field& field, const Board& board) {
  const Position corner = read_position(field, board);
  if (corner.layer != every_layer)
    field.fail("a corner is [row, col]; give the rectangle's layer as 'layer'");
  return corner;
}

}  // namespace

std::optional<std::string> why_off_board(std::int64_t row, std::int64_t col, int rows, int cols) {
  if (row >= 1 && row <= rows && col >= 1 && col <= cols) return std::nullopt;
  const std::string off = fmt::format("[{}, {}] is off the {} by {} board", row, col, rows, cols);
  if (row < 1 || col < 1)
    return fmt::format("{}; positions count from 1, so the top left cell is [1, 1]", off);
  if (col <= rows && row <= cols)
    return fmt::format("{}; the order is row, col: did you mean [{}, {}]?", off, col, row);
  return fmt::format("{}; the bottom right cell is [{}, {}]", off, rows, cols);
}

Position read_position(Node node, const Board& board) {
  require_coordinates(node);
  auto coordinate = node.begin();
  const std::int64_t row = yaml::whole_number(*coordinate, "a row");
  const std::int64_t col = yaml::whole_number(*++coordinate, "a column");
  if (const auto why = why_off_board(row, col, board.rows, board.cols)) node.fail(*why);
  const int layer = node.size() == 3 ? read_layer(*++coordinate, board) : every_layer;
  return {static_cast<int>(row) - 1, static_cast<int>(col) - 1, layer};
}

Position read_position(const yaml::Field& field, const Board& board) {
  if (field.is_empty()) field.fail(fmt::format("'{}' has no value; give it as [row, col]", field.name));
  return read_position(field.value, board);
}

Rectangle read_rectangle(Node mapping, const RectangleKeys& keys, const Board& board) {
  if (!keys.from || !keys.to) {
    mapping.fail(fmt::format("'{}' is missing; a rectangle is {{from: [row, col], to: [row, col]}}",
                             keys.from ? "to" : "from"));
  }
  const Position from = read_corner(*keys.from, board);
  const Position to = read_corner(*keys.to, board);
  if (keys.layer && keys.layer->is_empty())
    keys.layer->fail("'layer' has no value; remove the key for every layer");
  return {std::min(from.row, to.row), std::min(from.col, to.col), std::max(from.row, to.row),
          std::max(from.col, to.col), keys.layer ? read_layer(keys.layer->value, board) : every_layer};
}

}  // namespace wb
