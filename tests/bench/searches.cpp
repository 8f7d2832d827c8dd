// Times searches alone on the nets of one board, and prints "name,CPU seconds" for each.
// The others only find lengths, and the building of their graph is not timed. wirebatch's time is for
// everything: its set-up and the textbook paths.
//
//   bench_searches BOARD
#include <tbb/global_control.h>

#include <array>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <ctime>
#include <iostream>
#include <numeric>
#include <stdexcept>

#include "bench/simple_board.hpp"
#include "grid/plain_nets.hpp"
#include "support/textbook.hpp"

namespace wb::bench {
namespace {

constexpr int no_path = -1;
using Lengths = std::vector<int>;

// Boost.Graph's most compact graph, with the searches ended the way its manual shows: by an exception.
class BoostSearches {
 public:
  explicit BoostSearches(const SimpleBoard& board)
      : board_(board),
        graph_(graph_of(board)),
        distances_(board.blocked.size()),
        ranks_(board.blocked.size()),
        colours_(board.blocked.size()) {}

  int breadth_first(const SimpleNet& net) {
    const auto visitor =
        boost::make_bfs_visitor(std::pair(boost::record_distances(distances_.data(), boost::on_tree_edge()),
                                          EndAt<boost::on_discover_vertex>{board_.cell_of(net.target)}));
    distances_[board_.cell_of(net.source)] = 0;
    return length_after(net, [&](int source) {
      boost::breadth_first_search(graph_, source, boost::visitor(visitor).color_map(colours_.data()));
    });
  }

  int a_star(const SimpleNet& net) {
    const auto estimate = [&](int cell) {
      return std::abs(cell / board_.cols - net.target.row) + std::abs(cell % board_.cols - net.target.col);
    };
    const auto visitor =
        boost::make_astar_visitor(EndAt<boost::on_examine_vertex>{board_.cell_of(net.target)});
    const auto weights =
        boost::make_function_property_map<Graph::edge_descriptor>([](const auto&) { return 1; });
    return length_after(net, [&](int source) {
      boost::astar_search(graph_, source, estimate,
                          boost::visitor(visitor)
                              .weight_map(weights)
                              .distance_map(distances_.data())
                              .rank_map(ranks_.data())
                              .color_map(colours_.data()));
    });
  }

 private:
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, int, int>;
  struct Arrived {};

  template <typename Event>
  struct EndAt {
    using event_filter = Event;
    int target;

    void operator()(int cell, const Graph& /*graph*/) const {
      if (cell == target) throw Arrived{};
    }
  };

  static Graph graph_of(const SimpleBoard& board) {
    std::vector<std::pair<int, int>> edges;
    for (int row = 0; row < board.rows; ++row) {
      for (int col = 0; col < board.cols; ++col) {
        for (const Position next : {Position{row, col + 1}, {row + 1, col}, {row, col - 1}, {row - 1, col}}) {
          const bool inside =
              next.row >= 0 && next.row < board.rows && next.col >= 0 && next.col < board.cols;
          if (inside && !board.is_blocked(row, col) && !board.is_blocked(next.row, next.col))
            edges.emplace_back(board.cell_of({row, col}), board.cell_of(next));
        }
      }
    }
    return {boost::edges_are_sorted, edges.begin(), edges.end(), board.rows * board.cols};
  }

  template <typename Search>
  int length_after(const SimpleNet& net, Search search) {
    try {
      search(board_.cell_of(net.source));
    } catch (const Arrived&) {
      return distances_[board_.cell_of(net.target)];
    }
    return no_path;
  }

  const SimpleBoard& board_;
  Graph graph_;
  std::vector<int> distances_;
  std::vector<int> ranks_;
  std::vector<boost::default_color_type> colours_;
};

// A* as it is tuned for unit grids: two stacks in place of a heap, depth first among equals, a padded grid
// whose stride is a power of two, and stamps in place of clearing.
class TunedAStar {
 public:
  explicit TunedAStar(const SimpleBoard& board)
      : shift_(static_cast<int>(std::bit_width(board.cols + 1U))),
        closed_(static_cast<std::size_t>(board.rows + 2) << shift_, wall) {
    for (int row = 0; row < board.rows; ++row) {
      for (int col = 0; col < board.cols; ++col)
        closed_[index_of({row, col})] = board.is_blocked(row, col) ? wall : 0;
    }
  }

  int length(const SimpleNet& net) {
    const int target = index_of(net.target);
    const int stride = 1 << shift_;
    ++stamp_;
    later_ = {index_of(net.source)};
    for (int length = std::abs(net.source.row - net.target.row) + std::abs(net.source.col - net.target.col);
         !later_.empty(); length += 2) {
      now_.clear();
      now_.swap(later_);
      while (!now_.empty()) {
        const int cell = now_.back();
        now_.pop_back();
        if (closed_[cell] >= stamp_) continue;
        if (cell == target) return length;
        closed_[cell] = stamp_;
        const int rows_to_go = (target >> shift_) - (cell >> shift_);
        const int cols_to_go = (target & (stride - 1)) - (cell & (stride - 1));
        offer(cell + 1, cols_to_go > 0);
        offer(cell - 1, cols_to_go < 0);
        offer(cell + stride, rows_to_go > 0);
        offer(cell - stride, rows_to_go < 0);
      }
    }
    return no_path;
  }

 private:
  static constexpr int wall = std::numeric_limits<int>::max();

  int index_of(const Position& at) const { return ((at.row + 1) << shift_) + at.col + 1; }
  void offer(int cell, bool toward_target) {
    if (closed_[cell] < stamp_) (toward_target ? now_ : later_).push_back(cell);
  }

  int shift_;
  int stamp_ = 0;
  std::vector<int> closed_;
  std::vector<int> now_;
  std::vector<int> later_;
};

Board board_of(const SimpleBoard& simple) {
  Board board = empty_board(simple.rows, simple.cols, 1);
  board.mode = Mode::independent;
  for (int row = 0; row < board.rows; ++row) {
    for (int col = 0; col < board.cols; ++col) {
      if (simple.is_blocked(row, col)) board.layers[0].blocked.set(row, col);
    }
  }
  for (const SimpleNet& net : simple.nets) board.nets.push_back({net.name, {net.source, net.target}});
  return board;
}

template <typename Run>
Lengths timed(const char* name, Run run) {
  const std::clock_t start = std::clock();
  Lengths lengths = run();
  std::cout << name << ',' << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << '\n';
  return lengths;
}

void race(SimpleBoard simple) {
  std::erase_if(simple.nets, [&](const SimpleNet& net) {
    return simple.is_blocked(net.source.row, net.source.col) ||
           simple.is_blocked(net.target.row, net.target.col);
  });
  const Board board = board_of(simple);
  std::vector<int> all_nets(board.nets.size());
  std::iota(all_nets.begin(), all_nets.end(), 0);
  const Lengths ours = timed("wirebatch", [&] {
    Lengths lengths;
    for (const NetResult& net : route_plain_nets(board, all_nets, {}).nets)
      lengths.push_back(net.status == Status::routed ? static_cast<int>(net.figures.length) : no_path);
    return lengths;
  });
  const auto enter = [&](const char* name, auto length_of) {
    const Lengths theirs = timed(name, [&] {
      Lengths lengths;
      for (const SimpleNet& net : simple.nets) lengths.push_back(length_of(net));
      return lengths;
    });
    if (theirs != ours) throw std::runtime_error(std::string(name) + " finds other lengths than wirebatch");
  };
  test::TextbookSearch textbook(simple.rows, simple.cols,
                                [&](int row, int col) { return simple.is_blocked(row, col); });
  enter("textbook BFS", [&](const SimpleNet& net) {
    return static_cast<int>(textbook.find_path(net.source, net.target).size()) - 1;
  });
  BoostSearches boost_graph(simple);
  enter("Boost BFS", [&](const SimpleNet& net) { return boost_graph.breadth_first(net); });
  enter("Boost A*", [&](const SimpleNet& net) { return boost_graph.a_star(net); });
  TunedAStar tuned(simple);
  enter("tuned A*", [&](const SimpleNet& net) { return tuned.length(net); });
}

}  // namespace
}  // namespace wb::bench

int main(int argc, char** argv) try {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  wb::bench::race(wb::bench::load_simple_board(std::vector<std::string>(argv, argv + argc).at(1)));
} catch (const std::exception& error) {
  std::cerr << "bench_searches: " << error.what() << '\n';
  return 2;
}
