#include "grid/grid_fabric.hpp"

#include <algorithm>
#include <bit>

namespace wb {
namespace {

constexpr Heading through_via = 2;  // After `along_row` and `along_col`.

}  // namespace

// The moves of one search.
class GridFabric::Graph {
 public:
  Graph(const GridFabric& fabric, const PathRequest& request)
      : fabric_(fabric),
        pieces_(request.pieces),
        tolls_(request.tolls),
        via_(fabric.board_.costs.via * step_cost),
        bend_(fabric.board_.costs.bend * step_cost),
        least_turn_(fabric.layers_ > 1 ? std::min(bend_, via_) : bend_) {}

  unsigned heading_bits() const { return bend_ > 0 ? 1 : 0; }
  Position position(Node node) const { return fabric_.position(node); }
  bool is_target(Node node) const { return pieces_.is_target(node); }

  Cost estimate(const Position& at, Heading heading, const Span& aim) const {
    const Position gap = aim.gap_to({at, at});
    const bool must_turn = gap.layer == 0 && (heading == along_row ? gap.row : gap.col) > 0;
    return (Cost{gap.row} + gap.col) * step_cost + gap.layer * via_ + (must_turn ? least_turn_ : 0);
  }

  template <typename Visit>
  void for_each_move(const Foothold& from, const Span& window, Visit visit) const {
    const auto move = [&](Node next, const Position& there, Heading onward, Cost cost)
        __attribute__((always_inline)) {
      visit(next, there, onward, [&] { return cost + entry_cost(next); });
    };
    const auto [row, col, layer] = from.at;
    for (Heading onward = 0; from.may_turn && onward <= heading_bits(); ++onward) {
      if (layer > window.low.layer) move(from.node - 1, {row, col, layer - 1}, onward, via_);
      if (layer < window.high.layer) move(from.node + 1, {row, col, layer + 1}, onward, via_);
    }
    if (from.may_turn || from.heading == along_col) {
      const Node stride = fabric_.layers_ * fabric_.cols_;
      const Cost cost =
          fabric_.step_price(tolls_, layer, along_col) + (from.heading == along_col ? 0 : bend_);
      if (row > window.low.row) move(from.node - stride, {row - 1, col, layer}, along_col, cost);
      if (row < window.high.row) move(from.node + stride, {row + 1, col, layer}, along_col, cost);
    }
    if (from.may_turn || from.heading == along_row) {
      const Node stride = fabric_.layers_;
      const Cost cost =
          fabric_.step_price(tolls_, layer, along_row) + (from.heading == along_row ? 0 : bend_);
      if (col > window.low.col) move(from.node - stride, {row, col - 1, layer}, along_row, cost);
      if (col < window.high.col) move(from.node + stride, {row, col + 1, layer}, along_row, cost);
    }
  }

 private:
  Cost entry_cost(Node node) const {
    const std::uint32_t extra = fabric_.extra_[node];
    if (extra == 0 || pieces_.part_at[node] != 0) return tolls_.at(node);
    return extra == wall ? barred : extra * step_cost + tolls_.at(node);
  }

  const GridFabric& fabric_;
  Pieces pieces_;
  Tolls tolls_;
  Cost via_;
  Cost bend_;
  Cost least_turn_;  // A via lets a wire turn without a bend.
};

GridFabric::GridFabric(const Board& board)
    : board_(board), cols_(board.cols), layers_(board.layer_count()), extra_(board.cell_count()) {
  if (!board.costs.regions.empty()) add_regions();
  add_walls();
}

// Marks each region's corners and sums them up, so that large overlapping regions cost no more than small
// ones.
void GridFabric::add_regions() {
  for (const auto& [area, extra] : board_.costs.regions) {
    for (int layer = Board::first_layer(area.layer); layer <= board_.last_layer(area.layer); ++layer) {
      const auto add = [&](int row, int col, std::int64_t amount) {
        if (row < board_.rows && col < board_.cols) extra_[node({row, col, layer})] += amount;
      };
      add(area.top, area.left, extra);
      add(area.top, area.right + 1, -extra);
      add(area.bottom + 1, area.left, -extra);
      add(area.bottom + 1, area.right + 1, extra);
    }
  }
  const std::size_t row_size = std::size_t{cols_} * layers_;
  for (std::size_t first = 0; first < extra_.size(); first += row_size) {
    for (std::size_t at = first + layers_; at < first + row_size; ++at) extra_[at] += extra_[at - layers_];
  }
  for (std::size_t at = row_size; at < extra_.size(); ++at) extra_[at] += extra_[at - row_size];
  most_extra_ = *std::max_element(extra_.data(), extra_.data() + extra_.size());
}

void GridFabric::add_walls() {
  for (int layer = 0; layer < board_.layer_count(); ++layer) {
    for (int row = 0; row < board_.rows; ++row) {
      int first_col = 0;
      for (std::uint64_t word : board_.layers[layer].blocked.row_words(row)) {
        for (; word != 0; word &= word - 1)
          extra_[node({row, first_col + std::countr_zero(word), layer})] = wall;
        first_col += 64;
      }
    }
  }
  if (board_.mode == Mode::independent) return;
  for (const Net& net : board_.nets) {
    for (const Position& pin : net.pins) {
      for (int layer = Board::first_layer(pin.layer); layer <= board_.last_layer(pin.layer); ++layer) {
        extra_[node({pin.row, pin.col, layer})] = wall;
      }
    }
  }
}

Fabric::Size GridFabric::size() const {
  const Span extent{{0, 0, 0}, {board_.rows - 1, board_.cols - 1, board_.layer_count() - 1}};
  return {extent, extra_.size(), extra_.size() * states_per_node(board_), extra_.size()};
}

bool GridFabric::find_path(const PathRequest& request, WeightedSearch& search) const {
  return search.run(Graph(*this, request), request.query);
}

Figures GridFabric::count_moves(std::span<const Branch> branches) const {
  const auto heading = [&](Node from, Node to) {
    const Node stride = from < to ? to - from : from - to;
    if (stride == layers_ * cols_) return along_col;
    return stride == layers_ ? along_row : through_via;
  };
  Figures figures;
  std::vector<std::pair<Node, Heading>> arms;  // The moves within a layer at the ends of branches.
  for (const Branch& branch : branches) {
    Heading last = through_via;
    for (std::size_t index = 1; index < branch.size(); ++index) {
      const Heading now = heading(branch[index - 1], branch[index]);
      ++(now == through_via ? figures.vias : figures.length);
      if (now != through_via && last != through_via && now != last) ++figures.bends;
      if (now != through_via && index == 1) arms.emplace_back(branch.front(), now);
      last = now;
    }
    if (last != through_via) arms.emplace_back(branch.back(), last);
  }
  std::sort(arms.begin(), arms.end());
  for (auto first = arms.begin(); first != arms.end();) {
    const auto end =
        std::find_if(first, arms.end(), [&](const auto& arm) { return arm.first != first->first; });
    if (end - first == 2 && first[0].second != first[1].second) ++figures.bends;
    first = end;
  }
  return figures;
}

Cost GridFabric::cost(int /*net*/, std::span<const Branch> branches, const Pieces& pieces) const {
  const Figures moves = count_moves(branches);
  Cost total = (moves.length + moves.vias * board_.costs.via + moves.bends * board_.costs.bend) * step_cost;
  if (board_.costs.regions.empty()) return total;
  std::vector<Node> forks;
  for (const Branch& branch : branches) {
    for (std::size_t index = 1; index + 1 < branch.size(); ++index) total += extra_cost(branch[index]);
    forks.insert(forks.end(), {branch.front(), branch.back()});
  }
  std::sort(forks.begin(), forks.end());
  forks.erase(std::unique(forks.begin(), forks.end()), forks.end());
  for (const Node fork : forks) total += pieces.is_terminal(fork) ? 0 : extra_cost(fork);
  return total;
}

}  // namespace wb
