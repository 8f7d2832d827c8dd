// A* on whole-number costs: a cheapest path from a set of nodes to a set of nodes, on any graph.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "model/stop.hpp"
#include "search/bucket_queue.hpp"
#include "search/span.hpp"
#include "search/zeroed_array.hpp"

namespace wb {

using Node = std::uint32_t;
using Cost = std::int64_t;
inline constexpr Cost no_limit = std::numeric_limits<Cost>::max() / 4;

// The direction in which a path arrived at a node, as its graph numbers them.
using Heading = unsigned;
inline constexpr Heading no_heading = 15;

struct Source {
  Node node = 0;
  Cost cost = 0;
};

// Where a path stands.
struct Foothold {
  Node node = 0;
  Position at;
  Heading heading = no_heading;
  bool may_turn = true;  // If false, only the way straight on needs to be tried.
};

struct SearchQuery {
  std::span<const Source> sources;
  std::span<const Span> aims;  // Where the targets are. The path is a cheapest one if they cover them all.
  Span window;                 // The path stays inside.
  Cost limit = no_limit;       // The path costs less.
  // Overrates the way ahead by this many sixteenths: faster, and up to that much dearer.
  int overestimate = 0;
  std::vector<Node>* visited = nullptr;  // If given, receives each node as its cost becomes final.
};

// What a graph calls for each move: the node, its place, the heading on arrival, and a function that gives
// the move's cost. That is asked only if the move could matter.
using MoveVisitor = void (*)(Node, const Position&, Heading, Cost (*)());

template <typename Graph>
concept SearchGraph = requires(const Graph graph, Node node, Foothold from, Span box, MoveVisitor visit) {
  // 1 if a node has a state for each of headings 0 and 1, which makes bend costs exact. Otherwise 0.
  { graph.heading_bits() } -> std::same_as<unsigned>;
  { graph.position(node) } -> std::same_as<Position>;
  // At most the cost from there to the box.
  { graph.estimate(from.at, from.heading, box) } -> std::same_as<Cost>;
  { graph.is_target(node) } -> std::same_as<bool>;
  // Visits the moves that stay in the box.
  graph.for_each_move(from, box, visit);
};

// A reusable workspace: a search allocates nothing and clears nothing.
class WeightedSearch {
 public:
  static constexpr std::size_t bytes_per_state = 16;

  WeightedSearch(std::size_t state_count, const Stop& stop) : labels_(state_count), stop_(stop) {}

  // False if there is no path, or if the search was told to stop.
  template <SearchGraph Graph>
  bool run(const Graph graph, const SearchQuery query) {
    begin();
    const unsigned bits = heading_bits_ = graph.heading_bits();
    for (const auto& [node, cost] : query.sources) {
      const Position at = graph.position(node);
      if (!query.window.covers(at)) continue;
      for (Heading heading = 0; heading <= bits; ++heading) {
        reach(graph, query, node << bits | heading, at, bits == 0 ? no_heading : heading, cost, no_parent);
      }
    }
    work_ += query.sources.size();
    while (!queue_.empty()) {
      const State state = queue_.pop();
      Label& label = labels_[state];
      if (label.settled) continue;
      label.settled = 1;
      if (++work_ >= next_poll_ && poll_stop()) return false;
      const Node node = state >> bits;
      if (query.visited != nullptr) query.visited->push_back(node);
      if (graph.is_target(node)) {
        trace(state);
        return true;
      }
      // Whatever turn this state could take, its twin has then taken for no more.
      const Label& twin = labels_[state ^ bits];
      const bool may_turn = bits == 0 || twin.search != search_ || !twin.settled || twin.cost > label.cost;
      const auto visit = [&, so_far = label.cost ](Node next, const Position& there, Heading heading,
                                                   auto move_cost) __attribute__((always_inline)) {
        const State onward = next << bits | (heading & bits);
        if (labels_[onward].search == search_ && labels_[onward].settled) return;
        reach(graph, query, onward, there, heading, so_far + move_cost(), state);
      };
      graph.for_each_move({node, graph.position(node), label.heading, may_turn}, query.window, visit);
    }
    return false;
  }

  // After a search that succeeded: the path from its source to its target, and what it costs.
  const std::vector<Node>& path() const { return path_; }
  Cost path_cost() const { return path_cost_; }

  // The least cost at which the last search reached the node, or `no_limit`.
  Cost cost_at(Node node) const {
    Cost least = no_limit;
    for (Heading heading = 0; heading <= heading_bits_; ++heading) {
      const Label& label = labels_[node << heading_bits_ | heading];
      if (label.search == search_) least = std::min(least, label.cost);
    }
    return least;
  }

  // Nodes visited so far. Budgets count this and never time, so that results repeat.
  std::uint64_t work() const { return work_; }
  void add_work(std::uint64_t work) { work_ += work; }

  const Stop& stop() const { return stop_; }

  // Why routing has to end, or `none`. Once it has a reason it keeps it.
  Reason stopped() {
    if (work_ >= next_poll_) poll_stop();
    return stopped_;
  }

 private:
  using State = std::uint32_t;
  static constexpr State no_parent = ~State{0};
  static constexpr std::uint32_t search_numbers = 1U << 27;

  struct Label {
    Cost cost;
    State parent;
    std::uint32_t search : 27;  // The label holds only for the search with this number.
    std::uint32_t heading : 4;
    std::uint32_t settled : 1;
  };
  static_assert(sizeof(Label) == bytes_per_state);

  void begin() {
    queue_.clear();
    if (++search_ < search_numbers) return;
    labels_ = ZeroedArray<Label>(labels_.size());
    search_ = 1;
  }

  template <typename Graph>
  [[gnu::always_inline]] void reach(const Graph& graph, const SearchQuery& query, State state,
                                    const Position& at, Heading heading, Cost cost, State parent) {
    Label& label = labels_[state];
    if (label.search == search_ && label.cost <= cost) return;
    Cost ahead = query.aims.empty() ? 0 : graph.estimate(at, heading, query.aims.front());
    for (std::size_t aim = 1; aim < query.aims.size(); ++aim)
      ahead = std::min(ahead, graph.estimate(at, heading, query.aims[aim]));
    if (cost + ahead >= query.limit) return;
    label = {cost, parent, search_, heading, 0};
    queue_.push(cost + ahead + (ahead * query.overestimate >> 4), state);
  }

  void trace(State state) {
    path_cost_ = labels_[state].cost;
    path_.clear();
    for (; state != no_parent; state = labels_[state].parent) path_.push_back(state >> heading_bits_);
    std::reverse(path_.begin(), path_.end());
  }

  bool poll_stop() {
    if (stopped_ == Reason::none) stopped_ = stop_.reason();
    if (stopped_ == Reason::none) next_poll_ = work_ + (1U << 14);
    return stopped_ != Reason::none;
  }

  ZeroedArray<Label> labels_;
  BucketQueue queue_;
  std::vector<Node> path_;
  Cost path_cost_ = 0;
  std::uint32_t search_ = 0;
  unsigned heading_bits_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t next_poll_ = 0;
  Stop stop_;
  Reason stopped_ = Reason::none;
};

}  // namespace wb
