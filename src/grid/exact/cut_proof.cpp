#include "grid/exact/cut_proof.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace wb::exact {
namespace {

constexpr std::uint64_t steps_per_visit = 2;

// A cell carries one unit, so it is two states: before it is passed (2 × node) and after (2 × node + 1). A
// terminal is its first node.
class Flow {
 public:
  explicit Flow(const Terrain& terrain)
      : terrain_(terrain),
        role_(terrain.node_count(), Role::none),
        fed_by_(terrain.node_count(), unused),
        reached_from_(2 * terrain.node_count(), unused) {}

  enum class Role : std::uint8_t { none, source, passage, sink };
  void set_role(const Terminal& terminal, Role role) { role_[terminal.front()] = role; }

  // What a failed search has reached stays marked: no later one can get out of it either.
  void send(Node source, Allowance& allowance) {
    std::vector<State> reached;
    const auto reach = [&](State state, State from) {
      if (reached_from_[state] != unused) return;
      reached_from_[state] = from;
      reached.push_back(state);
    };
    reach(2 * source, 2 * source);
    for (std::size_t index = 0; index < reached.size(); ++index) {
      const State state = reached[index];
      const Node node = state / 2;
      const Node feeder = fed_by_[node];
      if (state % 2 == 1) {
        if (feeder != unused) reach(state - 1, state);
        for_each_onward(node, [&](Node next) { reach(2 * next, state); });
      } else if (feeder != unused) {
        reach(2 * feeder + 1, state);
      } else if (role_[node] != Role::sink) {
        reach(state + 1, state);
      } else {
        augment(state);
        for (const State each : reached) reached_from_[each] = unused;
        break;
      }
    }
    allowance.spend(steps_per_visit * reached.size());
  }

  bool is_entered(Node node) const { return reached_from_[std::size_t{2} * node] != unused; }
  bool is_passed(Node node) const { return reached_from_[std::size_t{2} * node + 1] != unused; }
  bool is_in_cut(Node node) const { return is_entered(node) && !is_passed(node); }

 private:
  using State = std::uint32_t;
  static constexpr State unused = ~State{0};

  template <typename Visit>
  void for_each_onward(Node node, Visit visit) const {
    for (const Node cell : terrain_.cells_of(node)) {
      for_each_beside(terrain_.fabric(), cell, [&](Node next, const Position& /*there*/) {
        if (!terrain_.fabric().is_wall(next)) return visit(next);
        const Node pin = terrain_.cells_of(next).front();
        if (pin != node && role_[pin] >= Role::passage) visit(pin);
      });
    }
  }

  void augment(State state) {
    for (; reached_from_[state] != state; state = reached_from_[state]) {
      const Node before = reached_from_[state] / 2;
      if (state % 2 == 0) fed_by_[state / 2] = before == state / 2 ? unused : before;
    }
    fed_by_[state / 2] = state / 2;
  }

  const Terrain& terrain_;
  std::vector<Role> role_;
  std::vector<Node> fed_by_;
  std::vector<State> reached_from_;
};

// Pins get a distance, but the flood does not go on through them.
std::vector<int> distances_from(const Terrain& terrain, Node start) {
  std::vector<int> distances(terrain.node_count(), -1);
  const std::span<const Node> cells = terrain.cells_of(start);
  std::vector<Node> reached(cells.begin(), cells.end());
  for (const Node cell : cells) distances[cell] = 0;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const int distance = distances[reached[index]] + 1;
    for_each_beside(terrain.fabric(), reached[index], [&](Node next, const Position& /*there*/) {
      for (const Node cell : terrain.cells_of(next)) {
        if (distances[cell] >= 0) continue;
        distances[cell] = distance;
        if (!terrain.fabric().is_wall(cell)) reached.push_back(cell);
      }
    });
  }
  return distances;
}

}  // namespace

Height slope_between(const Terrain& terrain, Node from, Node to, Allowance& allowance) {
  std::vector<int> heights = distances_from(terrain, from);
  const std::vector<int> depths = distances_from(terrain, to);
  for (std::size_t node = 0; node < heights.size(); ++node) heights[node] -= depths[node];
  allowance.spend(2 * steps_per_visit * heights.size());
  return [heights = std::move(heights)](Node node) { return heights[node]; };
}

Shortfall find_cut(const Terrain& terrain, std::span<const int> jobs, const Height& height,
                   Allowance& allowance) {
  if (allowance.is_spent()) return {};
  allowance.spend(terrain.node_count() / 2);
  Flow flow(terrain);
  std::vector<std::pair<Node, Node>> ends;
  for (const int job : jobs) {
    const std::vector<Terminal>& terminals = terrain.jobs()[job].terminals;
    const auto [low, high] =
        std::ranges::minmax_element(terminals, {}, [&](const Terminal& pin) { return height(pin.front()); });
    for (const Terminal& terminal : terminals) flow.set_role(terminal, Flow::Role::passage);
    flow.set_role(*low, Flow::Role::source);
    flow.set_role(*high, Flow::Role::sink);
    ends.emplace_back(low->front(), high->front());
  }
  for (const auto& [source, sink] : ends) {
    if (allowance.is_spent()) return {};
    flow.send(source, allowance);
  }

  // A job that starts behind the cut and ends beyond it needs one of its free cells, or has a pin in it.
  Shortfall shortfall;
  const auto is_in_cut = [&](const Terminal& terminal) { return flow.is_in_cut(terminal.front()); };
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    if (flow.is_passed(ends[index].first) && !flow.is_passed(ends[index].second) &&
        std::ranges::none_of(terrain.jobs()[jobs[index]].terminals, is_in_cut))
      shortfall.jobs.push_back(jobs[index]);
  }
  shortfall.open = static_cast<int>(shortfall.jobs.size());
  for (Node node = 0; node < terrain.node_count() && shortfall.open > 0; ++node) {
    if (flow.is_in_cut(node) && !terrain.fabric().is_wall(node)) --shortfall.open;
  }
  return shortfall.open > 0 ? shortfall : Shortfall{};
}

}  // namespace wb::exact
