#include "grid/lone_tree.hpp"

#include <algorithm>

#include "model/random.hpp"
#include "route/aims.hpp"

namespace wb {
namespace {

// Labels the nodes through which a path from one terminal to another could cost less than `limit`.
std::vector<Node> flood(const GridFabric& fabric, TreeBuilder& builder, const Terminal& from,
                        const Terminal& toward, const Job& job, Cost limit) {
  std::vector<Source> sources;
  for (const Node node : from) sources.push_back({node, 0});
  std::vector<Span> aims;
  cover_nodes(fabric, toward, aims);
  return builder.flood(job.net, {sources, aims, fabric.size().extent, limit});
}

// A tree on three terminals is a chain, or three cheapest paths that meet in one cell. `chain` is no dearer
// than the best chain, so only the cells where the three costs sum to less are of interest.
Wire best_of_three(const GridFabric& fabric, TreeBuilder& builder, const Job& job, Wire chain) {
  const auto is_pin = [&](Node node) {
    return std::ranges::any_of(job.terminals,
                               [&](const Terminal& pin) { return std::ranges::count(pin, node) > 0; });
  };
  std::vector<std::pair<Cost, Node>> meetings;
  for (std::size_t from = 0; from < 3; ++from) {
    const std::vector<Node> reached =
        flood(fabric, builder, job.terminals[from], job.terminals[(from + 1) % 3], job, chain.cost);
    if (from == 0) {
      for (const Node node : reached) {
        // Each of the three paths pays for the cell, and the tree pays once. A meeting on a pin is a chain.
        if (!is_pin(node)) meetings.emplace_back(-2 * fabric.extra_cost(node), node);
      }
    }
    for (auto& [sum, node] : meetings) sum += builder.search().cost_at(node);
    std::erase_if(meetings, [](const auto& meeting) { return meeting.first >= no_limit / 2; });
  }
  const auto best = std::min_element(meetings.begin(), meetings.end());
  if (best == meetings.end() || best->first >= chain.cost) return chain;

  Job with_meeting = job;
  with_meeting.terminals.push_back({best->second});
  Wire star;
  builder.connect(with_meeting, star, {.exact = true});
  builder.tidy(job, star);
  return score_of(star) < score_of(chain) ? star : chain;
}

Cost spanning_length(std::vector<Position> points) {
  std::vector<Cost> nearest(points.size(), no_limit);
  Cost total = 0;
  while (points.size() > 1) {
    const Position joined = points.back();
    points.pop_back();
    nearest.pop_back();
    for (std::size_t index = 0; index < points.size(); ++index) {
      nearest[index] = std::min(nearest[index], Cost{std::abs(points[index].row - joined.row)} +
                                                    std::abs(points[index].col - joined.col));
    }
    const auto next = std::min_element(nearest.begin(), nearest.end());
    total += *next;
    std::swap(points[next - nearest.begin()], points.back());
    std::swap(*next, nearest.back());
  }
  return total;
}

// No tree is shorter than half the way round its terminals, nor than two thirds of their rectilinear
// spanning tree (Hwang). With no through pin it also needs a via for each layer that it spans.
Cost geometric_bound(const GridFabric& fabric, const Job& job) {
  constexpr std::size_t most_spanned = 1000;  // The spanning tree takes quadratic time.
  Span around;
  std::vector<Position> points;
  bool has_through_pin = false;
  for (const Terminal& terminal : job.terminals) {
    points.push_back(fabric.position(terminal.front()));
    around.add(points.back());
    has_through_pin = has_through_pin || terminal.size() > 1;
  }
  points.resize(std::min(points.size(), most_spanned));
  const Cost half_way_round = Cost{around.high.row - around.low.row} + (around.high.col - around.low.col);
  const Cost length = std::max(half_way_round, (2 * spanning_length(points) + 2) / 3);
  const Cost vias = has_through_pin ? 0 : around.high.layer - around.low.layer;
  return (length + vias * fabric.board().costs.via) * step_cost;
}

void improve_tree(TreeBuilder& builder, const Job& job, LoneTree& tree, int attempts,
                  std::uint64_t work_limit, std::uint64_t seed) {
  Random random(seed);
  const auto may_gain = [&] {
    return tree.wire.cost > tree.bound && builder.search().work() < work_limit &&
           builder.search().stopped() == Reason::none;
  };
  for (int attempt = 0; attempt < attempts && may_gain(); ++attempt) {
    Wire wire = attempt == 0 ? tree.wire : Wire{};
    TreeRules rules{.order = static_cast<std::uint32_t>(random.next())};
    builder.connect(job, wire, rules);
    rules.widenings = 0;
    for (int stalled = 0; stalled < 2 && wire.cost > tree.bound;) {
      rules.order = static_cast<std::uint32_t>(random.next());
      stalled = builder.improve(job, wire, rules, work_limit) ? 0 : stalled + 1;
    }
    if (score_of(wire) < score_of(tree.wire)) tree.wire = std::move(wire);
  }
}

}  // namespace

LoneTree lone_tree(const GridFabric& fabric, TreeBuilder& builder, const Job& job, int attempts,
                   const RouteOptions& options) {
  LoneTree tree;
  const std::uint64_t start = builder.search().work();
  builder.connect(job, tree.wire, {.exact = job.terminals.size() <= 3});
  if (tree.wire.branches.empty()) return tree;
  if (tree.wire.open == 0) {
    tree.bound = job.terminals.size() == 2 ? builder.search().path_cost() : geometric_bound(fabric, job);
    if (job.terminals.size() == 2 || tree.wire.cost == tree.bound) return tree;
    if (job.terminals.size() == 3 && fabric.board().costs.bend == 0) {
      tree.wire = best_of_three(fabric, builder, job, std::move(tree.wire));
      tree.bound = tree.wire.cost;
      return tree;
    }
  }
  const std::uint64_t first_tree = builder.search().work() - start;
  const std::uint64_t budget = options.work(attempts * static_cast<double>(2 * first_tree + 40'000));
  improve_tree(builder, job, tree, attempts, builder.search().work() + budget, options.seed + job.net);
  return tree;
}

}  // namespace wb
