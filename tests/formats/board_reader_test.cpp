#include "formats/board/board_reader.hpp"

#include <fmt/core.h>

#include "formats/board/convert.hpp"
#include "model/random.hpp"
#include "support/catch.hpp"
#include "support/reading.hpp"

namespace wb::test {
namespace {

const std::string sized = "rows: 2\ncols: 3\n";
const std::string wired = sized + "start: [1, 1]\nend: [2, 3]\n";
const std::string two_pins = "pins: [[1, 1], [2, 3]]";

struct Refused {
  std::string text;
  std::string place;
  std::string cause;
};

void check_refusals(const std::vector<Refused>& cases) {
  for (const auto& [text, place, cause] : cases) {
    const std::string message = refusal(text);
    CAPTURE(text.substr(0, 300), message, place, cause);
    CHECK(message.starts_with(place + ":"));
    CHECK(message.find(cause) != std::string::npos);
  }
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char byte : ascii) bytes += big_endian ? std::string{'\0', byte} : std::string{byte, '\0'};
  return bytes;
}

std::string net_name(const std::string& written) {
  return parsed(sized + "nets:\n- name: " + written + "\n  " + two_pins).nets[0].name;
}

TEST_CASE("a board with every key is read") {
  const Board board = parsed(R"(version: 1
name: demo
description: all keys
layers: [{name: top, map: ["#..", "..."]}, {}]
map: [".#.", "..."]
obstacles: [[2, 1, 2], {from: [2, 3], to: [1, 3], layer: 1}]
mode: independent
costs: {via: 3, bend: 1, regions: [{from: [2, 2], to: [1, 1], extra: 4}]}
nets:
  - {name: clk, pins: [[1, 1], [2, 2, 2]], expect: {status: unreachable, max_vias: 0}}
  - pins: [[1, 1], [2, 2], [2, 3]]
expect: {length: 7, max_length: 7.5}
)");
  CHECK(board.name == "demo");
  CHECK(board.description == "all keys");
  CHECK(board.layers[0].name == "top");
  CHECK(picture_of(board, 0) == Picture{"###", "..#"});
  CHECK(picture_of(board, 1) == Picture{".#.", "#.."});
  CHECK(board.mode == Mode::independent);
  CHECK(board.costs.via == 3);
  CHECK(board.costs.bend == 1);
  CHECK(board.costs.regions.at(0).area.bottom == 1);
  CHECK(board.costs.regions.at(0).extra == 4);
  CHECK(board.nets.at(0).pins == std::vector<Position>{{0, 0, every_layer}, {1, 1, 1}});
  CHECK(board.nets.at(0).expect.status == Status::unreachable);
  CHECK(board.nets.at(0).expect.max_vias == 0);
  CHECK(board.nets.at(1).name == "net2");
  CHECK(board.nets.at(1).place.line == 11);
  CHECK(board.expect.length == 7);
  CHECK(board.expect.max_length == 7.5);
  CHECK(board.expect.place.line == 12);
}

TEST_CASE("a board may name a PCB") {
  const auto pcb =
      std::get<PcbReference>(read_board("pcb_file: a.dsn\nedge_clearance: 0.5\nexpect: {length: 1.25}"));
  CHECK(pcb.file == "a.dsn");
  CHECK(pcb.file_place.column == 11);
  CHECK(pcb.edge_clearance == 0.5);
  CHECK(pcb.expect.length == 1.25);
}

TEST_CASE("every spelling of a board gives the same board") {
  const std::string plain = wired + "obstacles: [[1, 2]]\n";
  const std::vector<std::string> spellings{
      plain,
      "\xef\xbb\xbf" + plain,
      utf16(plain, false),
      utf16(plain, true),
      "%YAML 1.1\n---\n" + plain + "...\n",
      plain + "---\n",
      plain + "expect:\ncosts: null\nmap: ~\nnets: []\nx-notes: {any: [thing]}",
      "map: |\r\n  S#.\r\n  ..E\r\n",
      "name: a\n\t\nmap: |\n\t\n  S#.\n\t\n  ..E\n\t\t\n",
      "map: |\r  S#.\r  ..E\r",
      "ROWS: '2'\nCols: 3.0\nStart: [01, +1]\nEND: [2e0, 3]\nObstacles: [{FROM: [1, 2], To: [1, 2]}]",
      plain + "mode: Exclusive",
      "# c\n{\n\t\"rows\":2,\"cols\":3,\n\t\"start\":[1,1],\"end\":[2,3],\"obstacles\":[[1,2]]}",
      "rows: 2\ncols: 3\nobstacles:\n- - 1\n  - 2\nstart: !!python/tuple [1, 1]\nend: [!!int '2', 3,]",
      "x-a: &a {map: [S#., ..E], cols: 9}\nx-b: &b {map: x, rows: 2}\n<<: [*a, *b]\ncols: 3"};
  for (const std::string& text : spellings) {
    CAPTURE(text);
    const Board board = parsed(text);
    CHECK(picture_of(board) == Picture{".#.", "..."});
    CHECK(board.nets.at(0).name == "wire");
    CHECK(board.nets.at(0).pins == std::vector<Position>{{0, 0, every_layer}, {1, 2, every_layer}});
  }
}

TEST_CASE("numbers are decimal") {
  CHECK(parsed("rows: 010\ncols: 08\nstart: [1, 1]\nend: [1, 1]").rows == 10);
}

TEST_CASE("names are exact") {
  for (const std::string name : {"null", "NULL", "~", "no", "007", "1.50", "+5V", "~{WE}", "时钟", "a, b"})
    CHECK(net_name(name) == name);
  CHECK(net_name("&anchor null") == "null");
  CHECK(net_name("'it''s'") == "it's");
  CHECK(net_name(R"("a\_b\N\xe9\e")") == "a\u00a0b\u0085é\x1b");
  CHECK(parsed(R"({"name": "\ud83d\ude00 \\ud83d", "map": "SE"})").name == "😀 \\ud83d");
}

TEST_CASE("what YAML would lose in silence is refused") {
  check_refusals({
      {wired + "name: \"demo\nobstacles: [[1, 2]]\n", "5:7", "never closed"},
      {wired + "name: 'demo\n", "5:7", "never closed"},
      {wired + "name: \"a\nobstacles: [[1, 2]]\ndescription: b\"\n", "5:7", "not closed before the next key"},
      {wired + "---\n" + wired, "5:1", "second document"},
      {wired + "...\nobstacles: [[1, 2]]", "6:1", "after the end"},
      {"  map: SE\nobstacles: [[1, 2]]", "2:1", "after the end"},
      {"{map: SE},", "1:10", ""},
      {wired + "obstacles: []\nObstacles: [[1, 2]]", "6:1", "given twice, first on line 5"},
      {wired + "obstacles: [[1,, 2]]", "5", "coordinate is empty"},
      {wired + "obstacles: [[1, 2],, [2, 1]]", "5", "empty value"},
      {wired + "name: a\4\nobstacles: [[1, 2]]", "5:8", "control character"},
      {utf16(wired, false).substr(2), "1:2", "UTF-8"},
      {wired + "name: caf\xe9\n", "5:10", "0xE9 is not UTF-8"},
      {wired + "obstacles: &a [*a]", "5:16", "contain itself"},
      {sized + "nets:\n- name: !RESET\n  " + two_pins, "4:9", "quotes"},
      {sized + "nets:\n- name: #RESET\n  " + two_pins, "4:3", "name is empty"},
      {sized + "nets:\n- name:\n  null: 1\n  " + two_pins, "5:3", "unknown key 'null'"},
  });
}

TEST_CASE("a refusal gives the place and the mend") {
  check_refusals({
      {"", "1:1", "empty"},
      {"# only a comment\n", "1:1", "empty"},
      {"- 1\n", "1:1", "must be a mapping"},
      {"curves: true\nversion: 2\n", "2:10", "newer wirebatch"},
      {wired + "obstacels: []", "5:1", "did you mean 'obstacles'"},
      {wired + "expect: {max-length: 3}", "5:10", "did you mean 'max_length'"},
      {wired + "costs: {via:3}", "5:9", "write 'via: '"},
      {wired + "costs:\n\u00a0\u00a0via: 3", "6:1", "U+00A0"},
      {wired + "costs:\n\tvia: 3", "6:1", "tab"},
      {"rows: 2\ncols:3\nstart: [1, 1]", "2:1", "a colon and a space"},
      {wired + "obstacles [[1, 2]]", "5:1", "a colon and a space"},
      {wired + "obstacles:\n- [1, 2]\n-\n\nname: a", "7:1", "empty value"},
      {sized + "nets: [{name: ~{WE}}]", "3:16", "quotes"},
      {"rows: 2\ncols:\u00a03\nstart: [1, 1]", "2:6", "U+00A0"},
      {"rows:\u00a02\ncols: 3\n", "1:6", "U+00A0"},
      {"```yaml\n" + wired + "```\n", "1:1", "Markdown"},
      {wired + "costs: {via: -1}", "5:14", "at least 0"},
      {wired + "costs: {bend: }", "5:9", "no value"},
      {wired + "costs: {regions: [{from: [1, 1], to: [1, 2]}]}", "5:19", "'extra' is missing"},
      {wired + "mode: independant", "5:7", "did you mean 'independent'"},
      {wired + "obstacles: [[1, 2]\n", "5:12", "never closed"},
      {wired + "obstacles: [[1, 2] [2, 1]]\n", "5:20", "','"},
      {wired + "obstacles: [1, 2]", "5:13", "square brackets"},
      {wired + "obstacles: [[1, 2, 2]]", "5:20", "no layer 2"},
      {wired + "obstacles: [{from: [1, 1, 1], to: [1, 2]}]", "5:20", "'layer'"},
      {wired + "edge_clearance: 1", "5:1", "'pcb_file'"},
      {wired + "pcb_file: a.dsn", "1:1", "'pcb_file'"},
      {wired + "nets: [{" + two_pins + "}]", "3:1", "cannot go with 'nets'"},
      {wired + "<<<<<<< HEAD\nlayers: 2\n=======\n", "5:1", "merge conflict"},
      {sized, "1:1", "nothing to route"},
      {"rows: 2\nstart: [1, 1]", "1:1", "'cols' is missing"},
      {sized + "start: [1, 1]", "3:1", "'end' is missing"},
      {sized + "start: [0, 0]", "3:8", "count from 1"},
      {sized + "start: [3, 2]", "3:8", "row, col"},
      {sized + "start: [1.5, 1]", "3:9", "whole number"},
      {sized + "start: [1 1]", "3:8", "comma"},
      {sized + "nets: [{name: 时钟, pins: [[1, 1]]}]", "3:19", "two or more"},
      {sized + "nets:\n- {name: net2, " + two_pins + "}\n- {" + two_pins + "}", "5:3",
       "line 4 is named 'net2'"},
      {sized + "layers: 2\nnets:\n- pins: [[1, 1, 2], [1, 2]]\n- pins: [[2, 2], [1, 1]]", "6:18",
       "'net1' and 'net2' both have a pin at [1, 1, 2]"},
  });
  CHECK(refusal(sized + "layers: 2\nnets: [pins: [[1, 1, 1], [1, 2]], pins: [[1, 1, 2], [2, 2]]]") ==
        "accepted");
}

TEST_CASE("the caret stays under its place in a long line") {
  try {
    read_board("{name: " + repeated("é", 500) + ", strat: [1, 1], description: " + repeated("é", 500) + "}");
    FAIL("accepted");
  } catch (const InputError& error) {
    const Problem& problem = error.problem();
    CHECK(problem.place.column == 510);
    CHECK(problem.source_line.starts_with("..." + repeated("é", 29) + ", strat"));
    CHECK(problem.caret == 35);
  }
}

TEST_CASE("a limit is named when it is passed") {
  std::string laughs = "x-0: &a0 [1, 1]\n";
  for (int level = 1; level < 12; ++level)
    laughs += fmt::format("x-{0}: &a{0} [{1}]\n", level, repeated(fmt::format("*a{}, ", level - 1), 9));
  const std::string region = "{from: [1, 1], to: [1, 2], extra: 600000}";
  check_refusals({
      {"rows: 32768\ncols: 32769\n", "1:7", "limit of 1073741824"},
      {"rows: 32768\ncols: 32768\nlayers: 2", "1:7", "limit of 1073741824"},
      {"rows: 99999999999999999999999\ncols: 4294967296\n", "1:7", "limit"},
      {wired + "layers: 65", "5:9", "limit of 64"},
      {wired + "x-deep: " + repeated("[", 64) + repeated("]", 64), "5:72", "nesting"},
      {wired + "x-deep:\n" + repeated("- ", 1000), "6", "nesting"},
      {wired + "x-deep: " + repeated("[", 200'000), "5", "nesting"},
      {laughs, "9", "alias expansion"},
      {sized + "nets:\n" + repeated("- a\n", 1'000'001), "3:6", "limit of 1000000"},
      {"{\"nets\": [" + repeated("{},", 1'000'001) + "]}", "1:9", "limit of 1000000"},
      {wired + "costs: {via: 1000001}", "5:14", "limit of 1000000"},
      {wired + "costs: {regions: [" + region + ", " + region + "]}", "5:18", "over [1, 1] adds up"},
  });
  CHECK(refusal(wired + "costs: {regions: [" + region +
                ", {from: [2, 1], to: [1, 3], extra: 400000}, "
                "{from: [2, 1], to: [2, 3], extra: 600000}]}") == "accepted");
}

TEST_CASE("the caller hears of the grid before it is allocated") {
  struct Declined {
    std::int64_t bytes;
  };
  try {
    read_board("rows: 16384\ncols: 16384\nlayers: 4",
               {.before_allocating = [](std::int64_t bytes) { throw Declined{bytes}; }});
    FAIL("accepted");
  } catch (const Declined& declined) {
    CHECK(declined.bytes == 128 << 20);
  }
}

TEST_CASE("overlapping rectangles block exactly their cells") {
  Random random(1);
  for (int round = 0; round < 10; ++round) {
    const int side = 200;
    std::vector<Picture> expected(2, Picture(side, std::string(side, '.')));
    std::string text = "rows: 200\ncols: 200\nlayers: 2\nstart: [1, 1]\nend: [1, 1]\nobstacles:\n";
    for (int count = 0; count < 12; ++count) {
      const int top = random.below(side), bottom = random.below(side), layer = random.below(3);
      const int left = random.below(side), right = random.below(side);
      text += fmt::format("- {{from: [{}, {}], to: [{}, {}], layer: {}}}\n", top + 1, left + 1, bottom + 1,
                          right + 1, layer == 2 ? "null" : std::to_string(layer + 1));
      const int width = std::abs(left - right) + 1;
      for (int row = std::min(top, bottom); row <= std::max(top, bottom); ++row) {
        for (const int on : {0, 1}) {
          if (layer == on || layer == 2) expected[on][row].replace(std::min(left, right), width, width, '#');
        }
      }
    }
    const Board board = parsed(text);
    CHECK(picture_of(board, 0) == expected[0]);
    CHECK(picture_of(board, 1) == expected[1]);
  }
}

TEST_CASE("the classic console input converts") {
  const Board board = parsed(convert_classic("2 3\r\n1 2 2 1\r\n0 0\r\n1 1\r\n2 3"));
  CHECK(picture_of(board) == Picture{".#.", "#.."});
  CHECK(board.nets.at(0).pins.back() == Position{1, 2, every_layer});
  CHECK(parsed(convert_classic("1 1 0 0 1 1 1 1")).cols == 1);
  for (const char* wrong :
       {"", "2 3 1 1 2 3", "2 3 0 0 1 1 3 2", "2 3 0 0 1 1 2 3 4", "2 x", "0 0 0 0 1 1 1 1"})
    CHECK_THROWS_AS(convert_classic(wrong), InputError);
}

TEST_CASE("a Moving AI scenario converts") {
  const auto read_map = [](const std::string& name) {
    CHECK(name == "my map.map");
    return std::string("type octile\nheight 2\nwidth 3\nmap\n@..\n..T\n");
  };
  const Board board = parsed(convert_scenario(
      "version 1\n0\tmy map.map\t3\t2\t2\t0\t0\t1\t2.4\n1 my map.map 3 2 2 0 1 1 1.4\n", read_map));
  CHECK(picture_of(board) == Picture{"#..", "..#"});
  CHECK(board.mode == Mode::independent);
  CHECK(board.nets.size() == 2);
  CHECK(board.nets.at(0).pins == std::vector<Position>{{0, 2, every_layer}, {1, 0, every_layer}});
  for (const char* wrong :
       {"version 1\n", "0 my map.map 2 3 0 0 1 1 1", "0 my map.map 3 2 3 0 1 1 1", "0 a 3 2"})
    CHECK_THROWS_AS(convert_scenario(wrong, read_map), InputError);
}

}  // namespace
}  // namespace wb::test
