#include "support/random_nets.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "check/grid_check.hpp"
#include "grid/route_board.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace wb::test {

BoardResult checked(const Board& board, const RouteOptions& options) {
  BoardResult result{.routing = route_board(board, options)};
  const std::vector<Fault> faults = check_grid(board, result.routing);
  if (!faults.empty()) FAIL(faults.front().message);
  return result;
}

void add_costs(Random& random, Board& board, int most_bend) {
  board.costs.via = random.below(6);
  board.costs.bend = random.below(most_bend + 1);
  for (int count = random.below(4); count > 0; --count) {
    const Position from = random_cell(random, board);
    const Position to = random_cell(random, board);
    const Rectangle area{std::min(from.row, to.row), std::min(from.col, to.col), std::max(from.row, to.row),
                         std::max(from.col, to.col), count == 1 ? every_layer : from.layer};
    board.costs.regions.push_back({area, random.below(5)});
  }
}

void add_nets(Random& random, Board& board, const std::vector<int>& pin_counts, bool clean) {
  std::vector<int> cells(static_cast<std::size_t>(board.rows) * board.cols);
  std::iota(cells.begin(), cells.end(), 0);
  random.shuffle(cells);
  for (const int count : pin_counts) {
    Net& net = board.nets.emplace_back(Net{"n" + std::to_string(board.nets.size())});
    for (int pin = 0; pin < count; ++pin) {
      const int cell = cells.back();
      if (clean || pin + 1 == count || random.below(10) > 0) cells.pop_back();
      net.pins.push_back({cell / board.cols, cell % board.cols, random.below(board.layer_count() + 1) - 1});
      if (clean) board.layers[0].blocked.reset(cell / board.cols, cell % board.cols);
    }
  }
}

Board crowded_routable_board(Random& random, int side, int layers) {
  Board board = empty_board(side, side, layers);
  const std::vector<Position> moves{{0, 1, 0}, {1, 0, 0}, {0, -1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
  std::set<Position> used;
  for (int tries = 0; tries < 100'000 && std::ssize(used) * 100 < board.cell_count() * 85; ++tries) {
    const Position start = random_cell(random, board);
    if (used.contains(start)) continue;
    Position end = start;
    Position move = moves[random.below(4)];
    for (int steps = 8 + random.below(3 * side); steps > 0; --steps) {
      const Position next{end.row + move.row, end.col + move.col, end.layer + move.layer};
      const bool is_free = board.contains(next) && next != start && used.insert(next).second;
      if (is_free) end = next;
      if (!is_free || random.below(5) == 0) move = moves[random.below(moves.size())];
    }
    if (end == start) continue;
    used.insert(start);
    board.nets.push_back({"n" + std::to_string(board.nets.size()), {start, end}});
  }
  return board;
}

}  // namespace wb::test
