#include "pcb/pairs/pair_search.hpp"

#include <algorithm>
#include <cmath>

namespace wb {
namespace {

constexpr Node states_per_node = 4 * bearing_count;
constexpr int at_goal = -2;         // As a layer.
constexpr double least_dive = 1e6;  // What a change of layer costs beyond its vias.
constexpr double turn_length = 400'000;
constexpr std::uint64_t work_of_a_fit = 8;  // In states visited.

void keep_cheapest(std::map<Node, Port>& ports, Node node, Port port) {
  const auto known = ports.find(node);
  if (known == ports.end() || port.cost < known->second.cost) ports[node] = std::move(port);
}

}  // namespace

struct PairSearch::Graph {
  PairSearch& owner;

  unsigned heading_bits() const { return 0; }
  bool is_target(Node node) const { return node == owner.goal_; }

  Position position(Node node) const {
    if (is_target(node)) return {owner.aim_.low.row, owner.aim_.low.col, at_goal};
    return owner.lattice_.position_of(node / states_per_node);
  }

  Cost estimate(const Position& at, Heading /*heading*/, const Span& /*aim*/) const {
    return at.layer == at_goal ? 0 : owner.way_left_->from(at);
  }

  template <typename Visit>
  void for_each_move(const Foothold& from, const Span& /*window*/, const Visit& visit) const {
    if (owner.search_.work() > owner.limits_.work) return;
    const State state = owner.state_of(from.node);
    state.is_diving ? owner.visit_dives(state, visit) : owner.visit_steps(state, from.node, visit);
  }
};

std::uint64_t PairSearch::memory(const PairLattice& lattice) {
  return lattice.size() * states_per_node * WeightedSearch::bytes_per_state_without_floods;
}

PairSearch::PairSearch(PairLattice& lattice, std::vector<Port> from, std::vector<Port> to,
                       const PairSearchLimits& limits, const Stop& stop)
    : lattice_(lattice),
      limits_(limits),
      goal_(static_cast<Node>(lattice.size()) * states_per_node),
      search_(goal_ + 1, stop) {
  std::vector<Position> starts;
  std::vector<Source> ends;
  for (Port& port : from) {
    starts.push_back(port.node);
    const Node node = node_of({port.node, port.bearing, port.side});
    keep_cheapest(sources_, node, std::move(port));
  }
  // What every target costs would only make the search look for ways that spare it.
  const double least = to.empty() ? 0 : std::ranges::min_element(to, {}, &Port::cost)->cost;
  for (Port& port : to) {
    port.cost -= least;
    aim_.add(port.node);
    ends.push_back({static_cast<Node>(lattice.index_of(port.node)), pair_cost(port.cost)});
    const Node node = arrival_at(port);
    keep_cheapest(targets_, node, std::move(port));
  }
  way_left_.emplace(lattice, starts, ends, limits.via_cost + least_dive, stop);
}

Node PairSearch::node_of(const State& state) const {
  return static_cast<Node>(lattice_.index_of(state.at)) * states_per_node + (state.is_diving ? 16 : 0) +
         (state.side > 0 ? 8 : 0) + (state.bearing & 7);
}

PairSearch::State PairSearch::state_of(Node node) const {
  return {lattice_.position_of(node / states_per_node), static_cast<Bearing>(node & 7),
          (node & 8) != 0 ? 1 : -1, (node & 16) != 0};
}

// A turn has a step before and after it, which leaves its inner lane some length.
template <typename Visit>
void PairSearch::visit_steps(const State& state, Node node, const Visit& visit) {
  const auto go = [&](Node next, const Position& at, double length) {
    visit(next, at, no_heading, [length] { return pair_cost(length); });
  };
  if (const auto target = aim_.covers(state.at) ? targets_.find(node) : targets_.end();
      target != targets_.end())
    go(goal_, Graph{*this}.position(goal_), target->second.cost);
  if (!lattice_.changes(state.bearing, state.side).empty() &&
      !without_vias_.contains({state.at.row, state.at.col}))
    go(node_of({state.at, state.bearing, state.side, true}), {state.at.row, state.at.col, every_layer},
       limits_.via_cost);
  const Position next = node_ahead(state.at, state.bearing, 1);
  const double straight = lattice_.toll(next) * lattice_.stride(state.bearing);
  if (straight == 0) return;
  go(node_of({next, state.bearing, state.side}), next, straight);
  for (const Bearing turned : {state.bearing + 1, state.bearing + 7}) {
    const Position after = node_ahead(next, turned, 1);
    if (const int toll = lattice_.toll(after); toll > 0)
      go(node_of({after, turned, state.side}), after,
         straight + toll * lattice_.stride(turned) + turn_length);
  }
}

std::optional<Cost> PairSearch::dive_cost(const State& from, const LayerChange& change, const State& to) {
  constexpr double crowding = 500'000;
  const Point at = lattice_.point_of(from.at);
  const auto is_in_the_open = [&](const std::array<std::vector<Point>, 2>& leads, int layer) {
    return std::ranges::all_of(leads, [&](const std::vector<Point>& lead) {
      return std::ranges::all_of(lead, [&](Point point) {
        return lattice_.toll(lattice_.nearest({at.x + point.x, at.y + point.y}, layer)) > 0;
      });
    });
  };
  for (int back = 1; back <= strides_after_vias_; ++back) {
    if (lattice_.toll(node_ahead(to.at, to.bearing, -back)) == 0) return std::nullopt;
  }
  if (!is_in_the_open(change.before, from.at.layer) || !is_in_the_open(change.after, to.at.layer)) {
    PairCopper copper = change.placed(lattice_.pair(), at, from.at.layer, to.at.layer);
    for (Copper& net : copper) net.vias.clear();
    search_.add_work(work_of_a_fit);
    if (!has_room(lattice_.board(), lattice_.pair(), copper)) return std::nullopt;
  }
  return pair_cost(distance(at, lattice_.point_of(to.at)) * lattice_.toll(to.at) +
                   uncoupled_weight * change.uncoupled + crowding * (lattice_.via_toll(change, at) - 1));
}

template <typename Visit>
void PairSearch::visit_dives(const State& state, const Visit& visit) {
  for (const LayerChange& change : lattice_.changes(state.bearing, state.side)) {
    const LayerSet span = via_span(lattice_.board().pcb().via_types[change.via_type]);
    if ((span & only_layer(state.at.layer)) == 0 ||
        lattice_.via_toll(change, lattice_.point_of(state.at)) == 0)
      continue;
    const Position beyond = node_ahead(state.at, state.bearing, change.strides);
    State onward{node_ahead(beyond, change.bearing, strides_after_vias_), change.bearing, change.side};
    for (onward.at.layer = 0; onward.at.layer <= lattice_.whole().high.layer; ++onward.at.layer) {
      if (onward.at.layer == state.at.layer || (span & only_layer(onward.at.layer)) == 0 ||
          lattice_.toll(onward.at) == 0)
        continue;
      const Node next = node_of(onward);
      visit(next, onward.at, no_heading, [&] { return dive_cost(state, change, onward).value_or(no_limit); });
    }
  }
}

std::optional<PairRun> PairSearch::find() {
  constexpr int overestimate = 4;
  if (targets_.empty() || !way_left_->has_way()) return std::nullopt;
  std::vector<Source> sources;
  sources.reserve(sources_.size());
  for (const auto& [node, port] : sources_) sources.push_back({node, pair_cost(port.cost)});
  const SearchQuery query{sources, std::span(&aim_, 1), lattice_.whole(), pair_cost(limits_.cost),
                          overestimate};
  if (!search_.run(Graph{*this}, query)) return std::nullopt;
  return run_along(search_.path());
}

PairRun PairSearch::run_along(const std::vector<Node>& path) {
  PairRun run{sources_.at(path.front()), targets_.at(path[path.size() - 2])};
  run.legs.push_back({run.from.node.layer, run.from.side, run.from.centre});
  for (std::size_t index = 1; index + 1 < path.size(); ++index) {
    const State from = state_of(path[index - 1]);
    const State to = state_of(path[index]);
    if (from.is_diving) {
      for (const LayerChange& change : lattice_.changes(from.bearing, from.side)) {
        if (change.bearing == to.bearing && change.side == to.side && run.legs.back().change == nullptr &&
            lattice_.via_toll(change, lattice_.point_of(from.at)) > 0 && dive_cost(from, change, to))
          run.legs.back().change = &change;
      }
      run.legs.push_back({to.at.layer, to.side});
    } else if (from.bearing != to.bearing) {
      run.legs.back().centre.push_back(lattice_.point_of(node_ahead(from.at, from.bearing, 1)));
    }
    run.legs.back().centre.push_back(lattice_.point_of(to.at));
  }
  run.legs.back().centre.insert(run.legs.back().centre.end(), run.to.centre.rbegin(), run.to.centre.rend());
  for (Leg& leg : run.legs) leg.centre = corners_of(leg.centre);
  return run;
}

void PairSearch::avoid(const PairRun& run, Point fault) {
  const auto reach = static_cast<double>(10 * lattice_.lanes().offset());
  const Leg* nearest = nullptr;
  for (const Leg& leg : run.legs) {
    const double apart = distance(leg.centre.back(), fault);
    if (leg.change != nullptr &&
        apart < (nearest != nullptr ? distance(nearest->centre.back(), fault) : reach))
      nearest = &leg;
  }
  const double to_source = gap(fault, {run.from.fans[0]});
  const double to_target = gap(fault, {run.to.fans[0]});
  const auto dives_near = [&](const Leg& leg) {
    return leg.change != nullptr && distance(leg.centre.back(), fault) < reach;
  };
  if (std::ranges::count_if(run.legs, dives_near) > 1) {
    strides_after_vias_ += 4;
  } else if (nearest != nullptr) {
    const Position at = lattice_.nearest(nearest->centre.back(), 0);
    for (Bearing around = 0; around < bearing_count; ++around) {
      const Position beside = node_ahead(at, around, 1);
      without_vias_.insert({{at.row, at.col}, {beside.row, beside.col}});
    }
  } else if (to_source < std::min(reach, to_target)) {
    sources_.erase(node_of({run.from.node, run.from.bearing, run.from.side}));
  } else if (to_target < reach) {
    targets_.erase(arrival_at(run.to));
  } else {
    for (const Leg& leg : run.legs) {
      for (Bearing around = 0; around < bearing_count; ++around) {
        const Position beside = node_ahead(lattice_.nearest(fault, leg.layer), around, 1);
        if (lattice_.whole().covers(beside)) lattice_.block(beside);
      }
    }
  }
}

}  // namespace wb
