#include "formats/board/grid.hpp"

#include <fmt/core.h>

#include <limits>

#include "formats/board/inline_picture.hpp"
#include "formats/board/map_file.hpp"
#include "formats/board/positions.hpp"
#include "model/limits.hpp"
#include "model/rectangles.hpp"

namespace wb {
namespace {

using yaml::Field;
using yaml::Kind;
using yaml::Node;
using Key = BoardKeys::Key;

constexpr std::int64_t any_size = std::numeric_limits<std::int64_t>::max();

int read_layer_count(const Key& layers) {
  if (!layers) return 1;
  if (layers->value.kind() == Kind::mapping)
    layers->fail("'layers' is a count or a list; start each layer with '- '");
  if (layers->value.kind() != Kind::list)
    return static_cast<int>(yaml::whole_number(*layers, 1, limits::layers));
  const std::size_t count = layers->value.size();
  if (count == 0) layers->fail("'layers' is an empty list; a board has at least one layer");
  if (count > limits::layers)
    layers->key.fail(
        fmt::format("the board has {} layers, which is past the limit of {}", count, limits::layers));
  return static_cast<int>(count);
}

// A drawn end is a through pin, in whichever pictures it stands.
std::optional<Position> drawn_end(const std::vector<std::pair<Position, Node>>& drawn, char letter) {
  if (drawn.empty()) return std::nullopt;
  const auto& [end, first_key] = drawn.front();
  for (const auto& [other, key] : drawn) {
    if (other == end) continue;
    key.fail(fmt::format(
        "this picture has an '{}' and so has the one on line {}; draw it once, or at the same cell", letter,
        first_key.place().line));
  }
  return end;
}

class GridReader {
 public:
  GridReader(const BoardKeys& keys, const ReadHooks& hooks, Board& board)
      : keys_(keys), hooks_(hooks), board_(board), layer_count_(read_layer_count(keys.layers)) {
    if (keys.rows) rows_ = yaml::whole_number(*keys.rows, 1, any_size);
    if (keys.cols) cols_ = yaml::whole_number(*keys.cols, 1, any_size);
  }

  DrawnPins read(Node root) {
    draw_picture(keys_.map, keys_.map_file, every_layer);
    for (int layer = 1; layer < board_.layer_count(); ++layer) board_.layers[layer] = board_.layers[0];
    const std::vector<std::string> names = read_layers();
    if (board_.layers.empty()) allocate_stated_size(root);
    for (std::size_t layer = 0; layer < names.size(); ++layer) board_.layers[layer].name = names[layer];
    return {drawn_end(starts_, 'S'), drawn_end(ends_, 'E')};
  }

 private:
  std::vector<std::string> read_layers() {
    std::vector<std::string> names;
    if (!keys_.layers || keys_.layers->value.kind() != Kind::list) return names;
    for (const Node layer : keys_.layers->value) {
      const auto [name, map, map_file] = yaml::fields_of(layer, "a layer", {"name", "map", "map_file"});
      draw_picture(map, map_file, static_cast<int>(names.size()));
      names.push_back(name ? yaml::text_of(*name) : "");
    }
    return names;
  }

  void draw_picture(const Key& map, const Key& map_file, int layer) {
    if (!map && !map_file) return;
    if (map && map_file) map_file->key.fail("'map' and 'map_file' are both given; keep one of them");
    const Node key = (map ? map : map_file)->key;
    const Canvas canvas = [&](std::int64_t rows, std::int64_t cols) -> BitGrid& {
      fit_picture(key, rows, cols);
      return board_.layers[Board::first_layer(layer)].blocked;
    };
    const DrawnPins pins = map ? draw_inline_picture(*map, rows_ == 1, canvas) : draw_file(*map_file, canvas);
    if (pins.start) starts_.emplace_back(*pins.start, key);
    if (pins.end) ends_.emplace_back(*pins.end, key);
  }

  DrawnPins draw_file(const Field& map_file, const Canvas& canvas) const {
    const std::string name = yaml::file_name_of(map_file);
    if (!hooks_.read_file) map_file.fail("this board has no folder to find a 'map_file' in; use 'map'");
    bool in_canvas = false;  // Its errors are about the board, and have their place already.
    try {
      return draw_map_file(hooks_.read_file(name), [&](std::int64_t rows, std::int64_t cols) -> BitGrid& {
        in_canvas = true;
        BitGrid& grid = canvas(rows, cols);
        in_canvas = false;
        return grid;
      });
    } catch (const InputError& error) {
      if (in_canvas) throw;
      map_file.fail(map_file_message(name, error));
    }
  }

  void fit_picture(Node key, std::int64_t rows, std::int64_t cols) {
    if (board_.layers.empty()) {
      if (rows_ && *rows_ != rows) refuse_side(*keys_.rows, *rows_, rows);
      if (cols_ && *cols_ != cols) refuse_side(*keys_.cols, *cols_, cols);
      allocate(key, rows, cols);
    } else if (rows != board_.rows || cols != board_.cols) {
      key.fail(
          fmt::format("this picture is {} by {} and the one before it {} by {}; give all pictures one size",
                      rows, cols, board_.rows, board_.cols));
    }
  }

  [[noreturn]] static void refuse_side(const Field& side, std::int64_t stated, std::int64_t drawn) {
    side.fail(fmt::format("{0} says {1} and the picture has {2}; mend the picture, or remove '{0}'",
                          side.name, stated, drawn));
  }

  void allocate_stated_size(Node root) {
    if (rows_ && cols_) return allocate(keys_.rows->value, *rows_, *cols_);
    if (!rows_ && !cols_) root.fail("the board has no size; give 'rows' and 'cols', a 'map' or a 'map_file'");
    (rows_ ? keys_.rows : keys_.cols)
        ->key.fail(fmt::format("'{}' is missing; give both 'rows' and 'cols'", rows_ ? "cols" : "rows"));
  }

  void allocate(Node cause, std::int64_t rows, std::int64_t cols) {
    if (const auto why = why_too_large(rows, cols, layer_count_)) cause.fail(*why);
    if (hooks_.before_allocating) hooks_.before_allocating(layer_count_ * rows * ((cols + 63) / 64) * 8);
    board_ = empty_board(static_cast<int>(rows), static_cast<int>(cols), layer_count_);
  }

  const BoardKeys& keys_;
  const ReadHooks& hooks_;
  Board& board_;
  int layer_count_;
  std::optional<std::int64_t> rows_;
  std::optional<std::int64_t> cols_;
  std::vector<std::pair<Position, Node>> starts_;  // Each with the key of its picture.
  std::vector<std::pair<Position, Node>> ends_;
};

void read_obstacles(Node list, Board& board) {
  std::vector<Rectangle> rectangles;
  for (const Node item : list) {
    if (item.kind() == Kind::mapping) {
      const auto [from, to, layer] = yaml::fields_of(item, "an obstacle", {"from", "to", "layer"});
      rectangles.push_back(read_rectangle(item, {from, to, layer}, board));
      continue;
    }
    const Position cell = read_position(item, board);
    for (int layer = Board::first_layer(cell.layer); layer <= board.last_layer(cell.layer); ++layer)
      board.layers[layer].blocked.set(cell.row, cell.col);
  }
  block_rectangles(rectangles, board);
}

}  // namespace

DrawnPins read_grid(Node root, const BoardKeys& keys, const ReadHooks& hooks, Board& board) {
  const DrawnPins pins = GridReader(keys, hooks, board).read(root);
  if (const auto obstacles = yaml::list_of(keys.obstacles, "[[1, 6], [2, 3]]"))
    read_obstacles(*obstacles, board);
  return pins;
}

std::optional<std::string> why_too_large(std::int64_t rows, std::int64_t cols, int layers) {
  if (rows <= limits::cells / layers / cols) return std::nullopt;
  const std::string on_layers = layers == 1 ? "" : fmt::format(" on {} layers", layers);
  return fmt::format("a board of {} by {} cells{} is past the limit of {} (2^30) cells", rows, cols,
                     on_layers, limits::cells);
}

}  // namespace wb
