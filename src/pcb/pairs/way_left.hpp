// How far each node is from a pair's targets, were bearings and sides no matter. With this as its estimate,
// the search that heeds them does not flood all 32 states of every node behind an obstacle.
#pragma once

#include "pcb/pairs/pair_lattice.hpp"
#include "search/weighted_search.hpp"

namespace wb {

inline Cost pair_cost(double length) { return static_cast<Cost>(length / 10'000); }

class WayLeft {
 public:
  WayLeft(PairLattice& lattice, const std::vector<Position>& sources, const std::vector<Source>& targets,
          double via_cost, const Stop& stop);

  bool has_way() const { return horizon_ != no_limit; }
  Cost from(const Position& at) const;  // With `every_layer`, from the best one.

 private:
  struct Graph;

  PairLattice& lattice_;
  Cost via_cost_;
  std::vector<std::size_t> ends_;
  Span sources_;
  Span targets_;
  WeightedSearch search_;
  Cost horizon_ = no_limit;  // Every way that costs less has been looked at.
};

}  // namespace wb
