#include "pcb/pairs/way_left.hpp"

#include <algorithm>
#include <numbers>

namespace wb {
namespace {

Cost cost_in_the_open(const PairLattice& lattice, const Position& at, const Span& aim) {
  const Position apart = aim.gap_to({at, at});
  const double nodes =
      std::max(apart.row, apart.col) + (std::numbers::sqrt2 - 1) * std::min(apart.row, apart.col);
  return pair_cost(nodes * static_cast<double>(lattice.pitch()));
}

}  // namespace

struct WayLeft::Graph {
  WayLeft& owner;

  unsigned heading_bits() const { return 0; }
  bool is_target(Node node) const { return std::ranges::binary_search(owner.ends_, node); }
  Position position(Node node) const { return owner.lattice_.position_of(node); }
  Cost estimate(const Position& at, Heading /*heading*/, const Span& aim) const {
    return cost_in_the_open(owner.lattice_, at, aim);
  }

  template <typename Visit>
  void for_each_move(const Foothold& from, const Span& /*window*/, const Visit& visit) const {
    PairLattice& lattice = owner.lattice_;
    const auto go = [&](const Position& to, auto cost) {
      visit(static_cast<Node>(lattice.index_of(to)), to, no_heading, cost);
    };
    for (Bearing bearing = 0; bearing < bearing_count; ++bearing) {
      const Position next = node_ahead(from.at, bearing, 1);
      if (const int toll = lattice.toll(next); toll > 0)
        go(next, [&] { return pair_cost(toll * lattice.stride(bearing)); });
    }
    for (Position other{from.at.row, from.at.col, 0}; other.layer <= lattice.whole().high.layer;
         ++other.layer) {
      if (other.layer == from.at.layer || !lattice.carries(other.layer)) continue;
      go(other, [&] {
        return lattice.has_room_for_a_via(other) && lattice.toll(other) > 0 ? owner.via_cost_ : no_limit;
      });
    }
  }
};

WayLeft::WayLeft(PairLattice& lattice, const std::vector<Position>& sources,
                 const std::vector<Source>& targets, double via_cost, const Stop& stop)
    : lattice_(lattice), via_cost_(pair_cost(via_cost)), search_(lattice.size(), stop) {
  constexpr double room_to_turn = 5e6;
  if (sources.empty()) return;
  for (const Position& source : sources) {
    sources_.add(source);
    ends_.push_back(lattice.index_of(source));
  }
  std::ranges::sort(ends_);
  for (const Source& target : targets) targets_.add(lattice.position_of(target.node));
  SearchQuery query{targets, std::span(&sources_, 1), lattice.whole()};
  if (!search_.run(Graph{*this}, query)) return;
  std::vector<Node> visited;
  query.limit = horizon_ = search_.path_cost() * 9 / 8 + pair_cost(room_to_turn);
  query.visited = &visited;
  ends_.clear();
  search_.run(Graph{*this}, query);
}

Cost WayLeft::from(const Position& at) const {
  Cost least = no_limit;
  const int last = at.layer == every_layer ? lattice_.whole().high.layer : at.layer;
  for (int layer = std::max(at.layer, 0); layer <= last; ++layer)
    least = std::min(least, search_.cost_at(static_cast<Node>(lattice_.index_of({at.row, at.col, layer}))));
  if (least != no_limit) return least;
  return std::max(cost_in_the_open(lattice_, at, targets_),
                  horizon_ - cost_in_the_open(lattice_, at, sources_));
}

}  // namespace wb
