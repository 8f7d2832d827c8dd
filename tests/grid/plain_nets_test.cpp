// The tile and run searches and the routing built on them, held to the textbook search.
#include "grid/plain_nets.hpp"
#include "grid/route_board.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <limits>

#include "check/grid_check.hpp"
#include "search/textbook_paths.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/textbook.hpp"

namespace wb {
namespace {

void add_random_nets(Random& random, Board& board, int count) {
  board.mode = Mode::independent;
  const auto pin = [&] {
    Position cell = test::random_cell(random, board);
    for (int tries = 0; tries < 3 && board.is_blocked(cell); ++tries) cell = test::random_cell(random, board);
    return Position{cell.row, cell.col, every_layer};
  };
  for (int net = 0; net < count; ++net) board.nets.push_back({std::to_string(net), {pin(), pin()}});
}

// Divides an area by a wall with one door, or now and then two or none, and then divides the halves.
void draw_maze(Random& random, BitGrid& blocked, Rectangle area, int corridor, int odd_wall_percent) {
  const bool upright = area.right - area.left > area.bottom - area.top;
  const int pitch = corridor + 1;
  const int walls = (upright ? area.right - area.left : area.bottom - area.top) / pitch;
  if (walls == 0) return;
  const int span = 1 + (upright ? area.bottom - area.top : area.right - area.left);
  const int offset = random.below(walls) * pitch + corridor;
  const int door = random.below(span) / pitch;
  const bool odd = random.below(100) < odd_wall_percent;
  const int other_door = odd ? random.below(span) / pitch : door;
  for (int i = 0; i < span; ++i) {
    const bool open = i % pitch < corridor && (i / pitch == door || i / pitch == other_door);
    if (!open || (odd && door == other_door))
      blocked.set(area.top + (upright ? i : offset), area.left + (upright ? offset : i));
  }
  Rectangle other = area;
  (upright ? other.left : other.top) += offset + 1;
  (upright ? area.right : area.bottom) = (upright ? area.left : area.top) + offset - 1;
  draw_maze(random, blocked, area, corridor, odd_wall_percent);
  draw_maze(random, blocked, other, corridor, odd_wall_percent);
}

// Holds the routing to the oracle, and each search too, whichever of them the routing chose.
void require_textbook_paths(const Board& board, const Routing& routing) {
  test::TextbookSearch oracle(board.rows, board.cols, [&](int row, int col) {
    return board.is_blocked({row, col});
  });
  TileSearch tiles(board.layers[0].blocked);
  const RunGraph graph(board.layers[0].blocked);
  RunSearch runs(graph);
  std::vector<Position> ends;
  for (const Net& net : board.nets) {
    for (const Position& pin : net.pins) ends.push_back({pin.row, pin.col});
  }
  const MazeGraph junctions(board.layers[0].blocked, ends);
  MazeSearch maze(junctions);
  for (std::size_t net = 0; net < board.nets.size(); ++net) {
    const Position source{board.nets[net].pins[0].row, board.nets[net].pins[0].col};
    const Position target{board.nets[net].pins[1].row, board.nets[net].pins[1].col};
    Path corners;
    for (const Position& cell : oracle.find_path(source, target)) extend_path(corners, cell);
    CAPTURE(board.rows, board.cols, net);
    REQUIRE(routing.nets[net].status == (corners.empty() ? Status::unreachable : Status::routed));
    REQUIRE(routing.nets[net].paths == (corners.empty() ? std::vector<Path>{} : std::vector<Path>{corners}));
    if (routing.nets[net].reason == Reason::pin_blocked) continue;
    REQUIRE(tiles.find_path(source, target, {}) == corners);
    REQUIRE(runs.find_path(source, target, std::numeric_limits<std::int64_t>::max()) == corners);
    if (source != target) REQUIRE(maze.find_path(source, target) == corners);
  }
  REQUIRE(check_grid(board, routing).empty());
}

TEST_CASE("the classic example gets the textbook path") {
  Board board = test::drawn_board({".....#",  //
                                   "a.#...",  //
                                   "...##.",  //
                                   ".....a",  //
                                   "#....."});
  const Routing routing = route_board(board, {});
  CHECK(routing.nets[0].paths == std::vector<Path>{{{1, 0}, {3, 0}, {3, 5}}});
  CHECK(routing.nets[0].figures == Figures{7, 0, 1, 7, 1, 1});
  CHECK(routing.cost_bound == 7);
}

TEST_CASE("plain paths equal the oracle on boards whose sides lie around the tile and word sizes") {
  Random random(1);
  for (const int rows : {1, 2, 7, 8, 9, 63, 64, 65}) {
    for (const int cols : {1, 2, 7, 8, 9, 63, 64, 65, 130}) {
      for (const int blocked_percent : {0, 2, 15, 36}) {
        Board board = test::random_board(random, rows, cols, 1, blocked_percent);
        add_random_nets(random, board, 6);
        require_textbook_paths(board, route_board(board, {}));
      }
    }
  }
}

TEST_CASE("plain paths equal the oracle in mazes with many nets") {
  Random random(2);
  for (const int corridor : {1, 2, 5, 11}) {
    for (const int odd_wall_percent : {0, 3, 20}) {
      Board board = test::random_board(random, 50 + random.below(30), 50 + random.below(30), 1, corridor / 5);
      draw_maze(random, board.layers[0].blocked, {0, 0, board.rows - 1, board.cols - 1}, corridor,
                odd_wall_percent);
      add_random_nets(random, board, 150);
      require_textbook_paths(board, route_board(board, {}));
    }
  }
}

TEST_CASE("plain nets get the same paths on eight threads") {
  Random random(3);
  Board board = test::random_board(random, 120, 120, 1, 30);
  add_random_nets(random, board, 400);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 8);
  Routing routing;
  tbb::task_arena(8).execute([&] { routing = route_board(board, {}); });
  require_textbook_paths(board, routing);
}

TEST_CASE("plain nets tell a blocked pin from a wall and from pins on one cell") {
  Board board = test::drawn_board({".#.", ".#."});
  board.mode = Mode::independent;
  board.nets = {{"blocked", {{0, 0}, {0, 1}}},
                {"walled", {{0, 0}, {0, 2}}},
                {"same", {{1, 2}, {1, 2}}},
                {"same and blocked", {{1, 1}, {1, 1}}}};
  const Routing routing = route_board(board, {});
  CHECK(routing.nets[0].reason == Reason::pin_blocked);
  CHECK(routing.nets[1].reason == Reason::walled_off);
  CHECK(routing.nets[2].paths == std::vector<Path>{{{1, 2}}});
  CHECK(routing.nets[3].reason == Reason::pin_blocked);
  CHECK(check_grid(board, routing).empty());

  const Routing some = route_plain_nets(board, std::vector{2, 1}, {});
  REQUIRE(some.nets.size() == 2);
  CHECK(some.nets[0].name == "same");
  CHECK(some.nets[1].name == "walled");
}

TEST_CASE("a board is plain only where the textbook path is promised") {
  Board board = test::drawn_board({"a.a", "b.b"});
  CHECK_FALSE(is_plain(board));
  board.mode = Mode::independent;
  CHECK(is_plain(board));
  board.nets[0].pins.push_back({0, 1});
  CHECK_FALSE(is_plain(board));
  CHECK(admits_plain_nets(board));
  board.costs.regions = {{{0, 0, 1, 1}, 1}};
  CHECK_FALSE(admits_plain_nets(board));
  CHECK_FALSE(is_plain(test::drawn_board({"a.a"}, 2)));
}

TEST_CASE("a stopped plain net is unrouted and not unreachable") {
  const std::atomic<bool> interrupted = true;
  const Routing routing = route_board(test::drawn_board({"a.", ".a"}), {.stop = {&interrupted}});
  CHECK(routing.nets[0].status == Status::unrouted);
  CHECK(routing.nets[0].reason == Reason::interrupted);
  CHECK(routing.stopped == Reason::interrupted);
  CHECK_FALSE(routing.cost_bound);
}

TEST_CASE("the run search is chosen for many paths in a maze and gives up at its limit") {
  Random random(4);
  Board maze = empty_board(143, 143, 1);
  draw_maze(random, maze.layers[0].blocked, {0, 0, 142, 142}, 5, 0);
  const std::vector<PathEnds> wanted(100, {{0, 0}, {142, 142}});
  CHECK_FALSE(graph_if_quicker(maze.layers[0].blocked, std::span(wanted).first(1), {}).runs);
  const std::optional<RunGraph> graph = graph_if_quicker(maze.layers[0].blocked, wanted, {}).runs;
  REQUIRE(graph);
  CHECK_FALSE(RunSearch(*graph).find_path({0, 0}, {142, 142}, 10));
}

TEST_CASE("a tile search does not flood a large region again and again") {
  BitGrid blocked(64, 64);
  for (int row = 0; row < 64; ++row) blocked.set(row, 40);
  TileSearch search(blocked);
  for (int row = 0; row < 3; ++row) CHECK(search.find_path({row, 0}, {row, 63}, {}).empty());
  CHECK(search.steps() == 0);
  CHECK(search.find_path({0, 41}, {0, 63}, {}) == Path{{0, 41}, {0, 63}});
}

TEST_CASE("a tile search stops midway and can be used again") {
  const BitGrid open(4096, 4096);
  TileSearch search(open);
  const std::atomic<bool> interrupted = true;
  // First while it lays its tiles, then while it floods them.
  for (int round = 0; round < 2; ++round) {
    CHECK(search.find_path({0, 0}, {4095, 4095}, {&interrupted}).empty());
    CHECK(search.find_path({0, 0}, {4095, 4095}, {}) == Path{{0, 0}, {4095, 0}, {4095, 4095}});
  }
}

}  // namespace
}  // namespace wb
