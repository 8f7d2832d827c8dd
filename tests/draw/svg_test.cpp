#include "draw/svg.hpp"

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "draw/cell_mask.hpp"
#include "draw/picture.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/pcbs.hpp"

namespace wb {
namespace {

class Document {
 public:
  explicit Document(const std::string& svg) { REQUIRE(xml_.load_string(svg.c_str())); }

  std::size_t count(const std::string& query) const { return xml_.select_nodes(query.c_str()).size(); }
  std::string text(const std::string& query) const {
    return pugi::xpath_query(query.c_str()).evaluate_string(xml_);
  }

 private:
  pugi::xml_document xml_;
};

BoardResult result_of(std::vector<NetResult> nets) { return {.id = "board", .routing = {std::move(nets)}}; }

TEST_CASE("a wire is drawn on its layers with a via only outside through pins") {
  Board board = empty_board(3, 5, 2);
  board.nets = {{"a", {{0, 0, every_layer}, {2, 4, 0}}}};
  const Path path{{0, 0, 0}, {0, 0, 1}, {0, 4, 1}, {0, 4, 0}, {2, 4, 0}};
  const Document svg(draw_svg(board, result_of({{.name = "a", .status = Status::routed, .paths = {path}}})));
  CHECK(svg.text("//g[@data-layer=1]/path[@data-net=0]/@d") == "M0 0h4");
  CHECK(svg.text("//g[@data-layer=0]/path[@data-net=0]/@d") == "M4 0v2");
  CHECK(svg.count("//circle[@data-net=0]") == 1);
  CHECK(svg.count("//g[@data-net=0]/text[.='a']") == 2);
  CHECK(svg.count("//*[@stroke-dasharray]") == 0);
}

TEST_CASE("a failed net has a dashed line and its cells to clear") {
  const NetResult failed{.name = "a", .status = Status::unreachable, .diagnosis = {.clear = {{0, 1}}}};
  const Document svg(draw_svg(test::drawn_board({"a#a"}), result_of({failed})));
  CHECK(svg.count("//g[@data-net=0]/path[@stroke-dasharray]") == 1);
  CHECK(svg.count("//g[@data-net=0]/path[not(@stroke-dasharray)]") == 1);
  CHECK(svg.count("//text[.='cell to clear']") == 1);
}

TEST_CASE("any name stays text in a picture") {
  Board board = test::drawn_board({"a....a"}, 2);
  board.name = board.layers[0].name = board.nets[0].name = "<b a=\"&\">\x01\xff\uffff";
  const Document svg(draw_svg(board, result_of({})));
  CHECK(svg.count("//b") == 0);
  CHECK(svg.text("//g[@data-net=0]/title") == "<b a=\"&\">\\x01\ufffd\ufffd");
}

TEST_CASE("obstacles are merged into runs across words") {
  BitGrid cells(2, 130);
  for (int col = 60; col < 130; ++col) cells.set(1, col);
  cells.set(0, 0);
  CHECK(Document(draw::draw_cells(cells, {}, 1000)).text("/path/@d") == "M0 0H1v1H0zM60 1H130v1H60z");
}

TEST_CASE("base64 pads as the standard says") {
  CHECK(draw::base64("f") == "Zg==");
  CHECK(draw::base64("fo") == "Zm8=");
  CHECK(draw::base64("foo\xff\xfe\xfd") == "Zm9v//79");
}

TEST_CASE("a noisy 1024 by 1024 map with a thousand winding wires stays under a megabyte") {
  Random random(1);
  Board board = test::random_board(random, 1024, 1024, 1, 50);
  BoardResult result = result_of({});
  for (int net = 0; net < 1000; ++net) {
    Path path{test::random_cell(random, board)};
    for (int turn = 0; turn < 400; ++turn) {
      Position next = path.back();
      int& moved = turn % 2 == 0 ? next.row : next.col;
      moved = std::clamp(moved + random.below(9) - 4, 0, 1023);
      path.push_back(next);
    }
    board.nets.push_back({"net" + std::to_string(net), {path.front(), path.back()}});
    result.routing.nets.push_back(
        {.name = board.nets.back().name, .status = Status::routed, .paths = {path}});
  }
  const std::string text = draw_svg(board, result);
  CHECK(text.size() < 1'000'000);
  CHECK(Document(text).count("//g[@data-net]/title") == 1000);
  CHECK(Document(text).count("//image") == 2);
}

TEST_CASE("a result of another board draws only what lies on this one") {
  const std::vector<Path> paths = {{{0, 0}, {0, 2}}, {{0, 0}, {900, 0}}, {{0, 0, 5}, {0, 1, 5}}};
  const BoardResult old = result_of(
      {{.name = "gone", .paths = paths}, {.name = "a", .paths = paths, .diagnosis = {.open = {{0, 77}}}}});
  const Document svg(draw_svg(test::drawn_board({"a.a"}), old));
  CHECK(svg.count("//path[@data-net]") == 1);
  CHECK(svg.text("//path[@data-net]/@d") == "M0 0h2");
}

TEST_CASE("a PCB is seen from the top with each pad on its side") {
  constexpr Nanometres mm = 1'000'000;
  const auto pad = [](std::string name, Point at, int layer) {
    return Pad{std::move(name), at, 0, {{layer, {{at}, mm}}}};
  };
  const Pcb pcb{.layers = {{"top"}, {"bottom"}},
                .outline = {{{0, 0}, {20 * mm, 0}, {20 * mm, 10 * mm}, {0, 10 * mm}}},
                .pads = {pad("high", {2 * mm, 8 * mm}, 0), pad("low", {18 * mm, 2 * mm}, 1)},
                .nets = {{.name = "a", .pads = {0, 1}}}};
  const NetResult open{.name = "a", .copper = {.tracks = {{1, mm, {{0, 0}, {mm, 0}}}}}};
  const Document svg(draw_svg(pcb, result_of({open})));
  const std::string high = "//g[@data-layer=0]//g[title='high: a']/circle";
  const std::string low = "//g[@data-layer=1]//g[title='low: a']/circle";
  CHECK(svg.text(high + "/@cy < " + low + "/@cy and " + high + "/@cx < " + low + "/@cx") == "true");
  CHECK(svg.count("//g[@data-layer=1]/path[@data-net=0]") == 1);
  CHECK(svg.count("//g[@stroke-dasharray]/path[@data-net=0]") == 1);
}

TEST_CASE("a PCB whose y grows down is drawn that way up, with its holes, drawings and trouble") {
  constexpr Nanometres mm = 1'000'000;
  const Point first{2 * mm, 2 * mm};
  const Point second{18 * mm, 8 * mm};
  Pcb pcb{.conventions = {.y_grows_down = true},
          .layers = {{"top"}, {"bottom"}},
          .outline = {{{0, 0}, {20 * mm, 0}, {20 * mm, 10 * mm}, {0, 10 * mm}}},
          .other_edges = {{{{0, 5 * mm}, {3 * mm, 5 * mm}}}},
          .pads = {{"high", first, 0, {{0, {{first}, mm}}}, Shape{{first}, mm / 2}},
                   {"low", second, 0, {{0, {{second}, mm}}}},
                   {"screw", {9 * mm, 5 * mm}, no_net, {}, Shape{{{9 * mm, 5 * mm}}, 2 * mm}, false}},
          .via_types = {{"via", {{0, {{{0, 0}}, mm / 2}}}, mm / 5}},
          .nets = {{.name = "a", .pads = {0, 1}}},
          .drawings = {{{1, {{{5 * mm, mm}, {6 * mm, mm}}, mm / 10}}}}};
  const NetResult open{
      .name = "a", .copper = {.vias = {{{5 * mm, 5 * mm}}}}, .diagnosis = {.trouble_at = {second}}};
  const Document svg(draw_svg(pcb, result_of({open})));
  CHECK(svg.text("//g[title='high: a']/circle/@cy < //g[title='low: a']/circle/@cy") == "true");
  CHECK(svg.text("//g[@class='trouble']/circle[@data-net=0]/@cy") ==
        svg.text("//g[title='low: a']/circle/@cy"));
  CHECK(svg.count("//g[@data-net=0]/circle[@r=27.5]") == 1);
  CHECK(svg.count("//g[@data-net=-1]/circle[@r=109.99]") == 1);
  CHECK(svg.count("//circle[@data-net=0][@r=16.5][@stroke-width=22]") == 1);
  CHECK(svg.count("//g[@data-layer=1]/g[@data-net=-1]/path") == 1);
  CHECK(svg.count("//g[@fill='none']/path[@d='M20.05 295.03L185.04 295.03']") == 1);

  const double x = std::stod(svg.text("//g[title='low: a']/circle/@cx"));
  for (const bool y_grows_down : {true, false}) {
    pcb.conventions.y_grows_down = y_grows_down;
    const double y = std::stod(Document(draw_svg(pcb, result_of({}))).text("//g[title='low: a']/circle/@cy"));
    const draw::MillimetreScale scale =
        draw::picture_of(pcb, {}, 1).millimetres.value_or(draw::MillimetreScale{});
    CHECK(std::abs(scale.left + x * scale.right - 18) < 0.001);
    CHECK(std::abs(scale.top + y * scale.down - 8) < 0.001);
  }
}

TEST_CASE("a zone's fill is drawn around the new tracks, without its islands") {
  constexpr Nanometres mm = 1'000'000;
  const Pcb pcb = test::SmallDsn{.structure = "(plane A (rect top 0 0 20 10))"}.pcb();
  const auto pieces = [&](const NetResult& other) {
    return Document(draw_svg(pcb, result_of({other}))).count("//g[@data-layer=0]/g[@opacity]/g[@data-net=0]");
  };
  const auto with_track = [](int layer, Point from, Point to) {
    return NetResult{.name = "B", .copper = {.tracks = {{layer, mm / 5, {from, to}}}}};
  };
  CHECK(pieces({.name = "B"}) == 1);
  CHECK(pieces(with_track(0, {10 * mm, 0}, {10 * mm, 10 * mm})) == 2);
  CHECK(pieces(with_track(0, {0, 7 * mm}, {20 * mm, 7 * mm})) == 1);  // Above it there is no pad of A.
  CHECK(pieces(with_track(9, {10 * mm, 0}, {10 * mm, 10 * mm})) == 1);
  CHECK(pieces({.name = "B", .figures = {.length = 5}}) == 0);  // Stored without its tracks.
}

}  // namespace
}  // namespace wb
