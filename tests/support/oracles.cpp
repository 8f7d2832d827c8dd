#include "support/oracles.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "model/disjoint_sets.hpp"

namespace wb::test {
namespace {

bool holds(const Position& pin, const Position& cell) {
  return pin.row == cell.row && pin.col == cell.col && (pin.layer == every_layer || pin.layer == cell.layer);
}

std::int64_t extra_at(const Board& board, const Position& cell) {
  std::int64_t sum = 0;
  for (const auto& [area, extra] : board.costs.regions) {
    const bool on_layer = area.layer == every_layer || area.layer == cell.layer;
    if (on_layer && cell.row >= area.top && cell.row <= area.bottom && cell.col >= area.left &&
        cell.col <= area.right)
      sum += extra;
  }
  return sum;
}

// `owner` has a net for each cell, or -1. A tree on each patch of a net's cells is its wire.
Best score(const Board& board, const std::vector<int>& owner) {
  Best best;
  DisjointSets patches(owner.size());
  for (int cell = 0; cell < std::ssize(owner); ++cell) {
    if (owner[cell] < 0) continue;
    if (cell % board.cols > 0 && owner[cell - 1] == owner[cell]) best.length += patches.join(cell - 1, cell);
    if (cell >= board.cols && owner[cell - board.cols] == owner[cell])
      best.length += patches.join(cell - board.cols, cell);
  }
  std::uint64_t patches_with_pins = 0;
  for (const Net& net : board.nets) {
    for (const Position& pin : net.pins) {
      const std::uint64_t patch = std::uint64_t{1} << patches.find(pin.row * board.cols + pin.col);
      best.connected += (patches_with_pins & patch) != 0 ? 1 : 0;
      patches_with_pins |= patch;
    }
  }
  return best;
}

}  // namespace

std::optional<std::int64_t> least_cost(const Board& board, const Net& net) {
  enum Axis { none, across, down };
  std::set<std::tuple<std::int64_t, Position, Axis>> queue;
  std::set<std::pair<Position, Axis>> done;
  for (int layer = 0; layer < board.layer_count(); ++layer) {
    const Position cell{net.pins[0].row, net.pins[0].col, layer};
    if (holds(net.pins[0], cell) && !board.is_blocked(cell)) queue.emplace(0, cell, none);
  }
  while (!queue.empty()) {
    const auto [cost, cell, axis] = queue.extract(queue.begin()).value();
    if (holds(net.pins[1], cell)) return cost;
    if (!done.emplace(cell, axis).second) continue;
    for (const Position& step :
         {Position{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
      const Position next{cell.row + step.row, cell.col + step.col, cell.layer + step.layer};
      if (!board.contains(next) || board.is_blocked(next)) continue;
      const Axis onward = step.layer != 0 ? none : step.row != 0 ? down : across;
      const std::int64_t move =
          onward == none ? board.costs.via : 1 + (axis != none && axis != onward ? board.costs.bend : 0);
      queue.emplace(cost + move + (holds(net.pins[1], next) ? 0 : extra_at(board, next)), next, onward);
    }
  }
  return std::nullopt;
}

Best best_by_brute_force(const Board& board) {
  std::vector<int> owner(board.cell_count(), -1);
  for (int net = 0; net < std::ssize(board.nets); ++net) {
    for (const Position& pin : board.nets[net].pins) owner[pin.row * board.cols + pin.col] = net;
  }
  std::vector<int> free_cells;
  for (int cell = 0; cell < std::ssize(owner); ++cell) {
    if (owner[cell] < 0 && !board.is_blocked({cell / board.cols, cell % board.cols}))
      free_cells.push_back(cell);
  }
  Best best;
  for (auto cell = free_cells.begin();;) {
    const Best now = score(board, owner);
    if (std::pair(-now.connected, now.length) < std::pair(-best.connected, best.length)) best = now;
    for (cell = free_cells.begin(); cell != free_cells.end() && ++owner[*cell] == std::ssize(board.nets);
         ++cell)
      owner[*cell] = -1;
    if (cell == free_cells.end()) return best;
  }
}

}  // namespace wb::test
