#include "search/run_graph.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "search/free_cells.hpp"

namespace wb {
namespace {

constexpr int none = -1;

struct Run {
  int row = 0;
  int left = 0;
  int right = 0;
};

// In reading order.
std::vector<Run> find_runs(const BitGrid& blocked) {
  std::vector<Run> runs;
  for (int row = 0; row < blocked.rows(); ++row) {
    std::uint64_t before = 0;
    for (std::size_t word = 0; word < blocked.row_words(row).size(); ++word) {
      const std::uint64_t free = free_cells(blocked, row, word);
      for (std::uint64_t changes = free ^ (free << 1 | before >> 63); changes != 0; changes &= changes - 1) {
        const int bit = std::countr_zero(changes);
        const int col = static_cast<int>(64 * word) + bit;
        if ((free >> bit & 1) != 0) {
          runs.push_back({row, col, blocked.cols() - 1});
        } else {
          runs.back().right = col - 1;
        }
      }
      before = free;
    }
  }
  return runs;
}

// The runs that touch a run are successive in the row below, and in the row above.
struct Neighbours {
  int first_below = 0;
  int below = 0;
  int first_above = 0;
  int above = 0;

  int count() const { return below + above; }
  int operator[](int index) const {
    return index < below ? first_below + below - 1 - index : first_above + index - below;
  }
};

std::vector<Neighbours> find_neighbours(const std::vector<Run>& runs) {
  std::vector<Neighbours> neighbours(runs.size());
  int first = 0;
  for (int upper = 0; upper < std::ssize(runs); ++upper) {
    const Run& run = runs[upper];
    while (first < std::ssize(runs) &&
           std::pair(runs[first].row, runs[first].right) < std::pair(run.row + 1, run.left))
      ++first;
    neighbours[upper].first_below = first;
    for (int lower = first;
         lower < std::ssize(runs) && runs[lower].row == run.row + 1 && runs[lower].left <= run.right;
         ++lower) {
      ++neighbours[upper].below;
      if (neighbours[lower].above++ == 0) neighbours[lower].first_above = upper;
    }
  }
  return neighbours;
}

// The graph's blocks, its largest parts that no one run splits (Hopcroft and Tarjan), and numbers for the
// runs such that each block, with all that hangs from it, has successive ones.
class Blocks {
 public:
  explicit Blocks(const std::vector<Neighbours>& neighbours) : nodes_(neighbours.size()) {
    order_.reserve(nodes_.size());
    for (int run = 0; run < std::ssize(nodes_); ++run) {
      if (nodes_[run].entered == none) explore(neighbours, run);
    }
    for (const int run : order_) place(run);
  }

  int number(int run) const { return nodes_[run].number; }
  int region(int run) const { return nodes_[run].region; }

  // The numbers of the runs that lie beyond a link.
  RunGraph::Range beyond(int from, int to) const {
    const Node& node = nodes_[from];
    const int block = nodes_[node.entered > nodes_[to].entered ? from : to].block;
    const auto range = [](int first, int count) {
      return RunGraph::Range{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
    };
    if (block != node.block) return range(nodes_[block].block_start, nodes_[block].subtree);
    return range(node.number + node.load, -node.load);
  }

 private:
  // A run in the depth-first tree.
  struct Node {
    int parent = none;
    int entered = none;  // Its place in `order_`.
    int earliest = 0;    // The first entered run that its subtree touches.
    int subtree = 1;
    int load = 1;      // Itself and the runs in the blocks that hang from it.
    int block = none;  // The one that holds the link to its parent, named by its first run below that cut.
    int region = 0;
    int number = 0;
    int next_hanging = 0;
    int block_start = 0;  // These two are kept for a block in the run that names it.
    int next_in_block = 0;
  };

  bool starts_block(const Node& node) const { return node.earliest >= nodes_[node.parent].entered; }

  void explore(const std::vector<Neighbours>& neighbours, int root) {
    std::vector<std::pair<int, int>> trail;  // A run, and how many of its neighbours have been tried.
    const auto enter = [&](int run, int parent) {
      const int time = static_cast<int>(order_.size());
      nodes_[run] = {.parent = parent, .entered = time, .earliest = time, .region = root};
      order_.push_back(run);
      trail.emplace_back(run, 0);
    };
    enter(root, none);
    while (!trail.empty()) {
      const int run = trail.back().first;
      Node& node = nodes_[run];
      if (trail.back().second < neighbours[run].count()) {
        const int next = neighbours[run][trail.back().second++];
        if (nodes_[next].entered == none) enter(next, run);
        node.earliest = std::min(node.earliest, nodes_[next].entered);
        continue;
      }
      trail.pop_back();
      if (node.parent == none) continue;
      Node& parent = nodes_[node.parent];
      parent.earliest = std::min(parent.earliest, node.earliest);
      parent.subtree += node.subtree;
      if (starts_block(node)) parent.load += node.subtree;
    }
  }

  // Its parent has been placed.
  void place(int run) {
    Node& node = nodes_[run];
    node.number = node.entered;
    if (node.parent != none) {
      Node& parent = nodes_[node.parent];
      node.block = starts_block(node) ? run : parent.block;
      if (node.block == run) {
        node.block_start = node.next_in_block = parent.next_hanging;
        parent.next_hanging += node.subtree;
      }
      node.number = nodes_[node.block].next_in_block;
      nodes_[node.block].next_in_block += node.load;
    }
    node.next_hanging = node.number + 1;
  }

  std::vector<Node> nodes_;
  std::vector<int> order_;
};

}  // namespace

RunGraph::Size RunGraph::size_of(const BitGrid& blocked) {
  const auto stretches_free_in = [&](int upper, int lower) {
    std::int64_t count = 0;
    std::uint64_t before = 0;
    for (std::size_t word = 0; word < blocked.row_words(upper).size(); ++word) {
      const std::uint64_t free = free_cells(blocked, upper, word) & free_cells(blocked, lower, word);
      count += std::popcount(free & ~(free << 1 | before >> 63));
      before = free;
    }
    return count;
  };
  Size size;
  for (int row = 0; row < blocked.rows(); ++row) {
    size.runs += stretches_free_in(row, row);
    if (row > 0) size.contacts += stretches_free_in(row - 1, row);
  }
  return size;
}

std::uint64_t RunGraph::memory(const Size& size) {
  constexpr std::uint64_t bytes_a_run = 128;  // Most of them only while the graph is built.
  return size.runs * bytes_a_run + 2 * size.contacts * sizeof(Link);
}

RunGraph::RunGraph(const BitGrid& blocked) {
  const std::vector<Run> runs = find_runs(blocked);
  const std::vector<Neighbours> neighbours = find_neighbours(runs);
  const Blocks blocks(neighbours);
  starts_.reserve(runs.size());
  regions_.resize(runs.size());
  first_links_.resize(runs.size() + 1);
  for (int run = 0; run < std::ssize(runs); ++run) {
    starts_.push_back({runs[run].row, runs[run].left, blocks.number(run)});
    regions_[blocks.number(run)] = blocks.region(run);
    first_links_[blocks.number(run) + 1] = neighbours[run].count();
  }
  std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
  links_.resize(first_links_.back());
  for (int run = 0; run < std::ssize(runs); ++run) {
    for (int i = 0; i < neighbours[run].count(); ++i) {
      const int other = neighbours[run][i];
      links_[first_links_[blocks.number(run)] + i] = {
          blocks.number(other), runs[other].row, std::max(runs[run].left, runs[other].left),
          std::min(runs[run].right, runs[other].right), blocks.beyond(run, other)};
    }
  }
}

int RunGraph::run_at(const Position& free_cell) const {
  const auto after =
      std::ranges::upper_bound(starts_, std::pair(free_cell.row, free_cell.col), {},
                               [](const Start& start) { return std::pair(start.row, start.col); });
  return std::prev(after)->run;
}

}  // namespace wb
