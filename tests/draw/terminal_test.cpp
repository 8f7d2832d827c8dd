#include "draw/terminal.hpp"

#include "support/boards.hpp"
#include "support/catch.hpp"

namespace wb {
namespace {

NetResult routed(std::string name, std::vector<Path> paths) {
  return {.name = std::move(name), .status = Status::routed, .paths = std::move(paths)};
}

BoardResult result_of(const Board& board, std::vector<NetResult> nets) {
  return {.layers = board.layer_count(), .routing = {std::move(nets)}};
}

bool contains(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST_CASE("a tree is drawn with box characters and its net's letter") {
  const Board board = test::drawn_board({"a..a", "#...", "..a#"});
  const BoardResult result = result_of(board, {routed("a", {{{0, 0}, {0, 3}}, {{0, 1}, {2, 1}, {2, 2}}})});
  CHECK(draw_text(board, result, {}) ==
        "    1  2  3  4\n"
        " 1  A──┬─────A\n"
        " 2 ▒▒▒ │  ·  ·\n"
        " 3  ·  └──A ▒▒▒\n"
        "\n"
        "letters: pins   ▒ obstacle\n");
}

TEST_CASE("each layer is drawn and a via points to the other one") {
  Board board = empty_board(1, 3, 2);
  board.layers[1].name = "back";
  board.nets = {{"wire", {{0, 0, 0}, {0, 2, 1}}}};
  const BoardResult result =
      result_of(board, {routed("wire", {{{0, 0, 0}, {0, 1, 0}, {0, 1, 1}, {0, 2, 1}}})});
  CHECK(draw_text(board, result, {}) ==
        "layer 1\n    1  2  3\n 1  S──▼  ·\n\n"
        "layer 2 (back)\n    1  2  3\n 1  ·  ▲──E\n\n"
        "S start   E end   ▼ via down   ▲ via up\n");
}

TEST_CASE("cells to clear are marked even under a pin") {
  Board board = test::drawn_board({"a#a"});
  board.layers[0].blocked.set(0, 2);
  const NetResult failed{
      .name = "a", .status = Status::unreachable, .diagnosis = {.clear = {{0, 1}, {0, 2}}}};
  const BoardResult result = result_of(board, {failed});
  CHECK(contains(draw_text(board, result, {}), " 1  S ▒×▒▒E×\n"));
  CHECK(contains(list_nets(board, result, {}), "clear: [1,2] [1,3]\n"));
}

TEST_CASE("independent nets that overlap get a picture each") {
  Board board = test::drawn_board({"ab.ab"});
  board.mode = Mode::independent;
  const BoardResult result =
      result_of(board, {routed("a", {{{0, 0}, {0, 3}}}), routed("b", {{{0, 1}, {0, 4}}})});
  const std::string text = draw_text(board, result, {});
  CHECK(contains(text, " 1  A────────A  ·\n"));
  CHECK(contains(text, " 1  ·  B────────B\n"));
}

TEST_CASE("cells narrow until the board no longer fits") {
  const Board board = empty_board(1, 12, 1);
  const BoardResult result = result_of(board, {});
  CHECK(draw_text(board, result, {.width = 15})
            .starts_with("            1\n   123456789012\n 1 ············\n"));
  CHECK(fits(board, {.width = 15}));
  CHECK_FALSE(fits(board, {.width = 14}));
  CHECK_FALSE(fits(empty_board(5000, 1, 1), {}));
}

TEST_CASE("nets differ in colour and a name cannot send escapes") {
  const Board board = test::drawn_board({"aa", "bb"});
  const BoardResult result =
      result_of(board, {routed("\x1b[2J", {{{0, 0}, {0, 1}}}), routed("b", {{{1, 0}, {1, 1}}})});
  const std::string coloured = draw_text(board, result, {.colour = true});
  CHECK(contains(coloured, "\x1b[31m─"));
  CHECK(contains(coloured, "\x1b[34m─"));
  CHECK_FALSE(contains(list_nets(board, result, {}) + draw_text(board, result, {}), "\x1b"));
}

}  // namespace
}  // namespace wb
