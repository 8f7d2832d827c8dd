// The cheapest centre line between two sets of ports. Its state is a node, a bearing, and which net is on
// which side, so it finds out by itself how to deal with pads that are swapped.
#pragma once

#include <map>
#include <set>

#include "pcb/pairs/ports.hpp"
#include "pcb/pairs/way_left.hpp"

namespace wb {

// A stretch of the centre line on one layer.
struct Leg {
  int layer = 0;
  int side = 1;
  std::vector<Point> centre;
  const LayerChange* change = nullptr;  // At its end, unless it is the last.
};

struct PairRun {
  Port from;
  Port to;
  std::vector<Leg> legs;
};

struct PairSearchLimits {
  double via_cost = 0;  // As lengths.
  double cost = 0;
  std::uint64_t work = 0;  // For all its searches together.
};

class PairSearch {
 public:
  static std::uint64_t memory(const PairLattice& lattice);

  PairSearch(PairLattice& lattice, std::vector<Port> from, std::vector<Port> to,
             const PairSearchLimits& limits, const Stop& stop);

  std::optional<PairRun> find();

  // A search cannot see a run's own copper. This keeps the next one from doing the same at that place.
  void avoid(const PairRun& run, Point fault);

 private:
  struct State {
    Position at;
    Bearing bearing = 0;
    int side = 1;
    bool is_diving = false;  // It has paid for vias, and whether they fit is yet to be seen.
  };
  struct Graph;

  Node node_of(const State& state) const;
  State state_of(Node node) const;
  Node arrival_at(const Port& port) const { return node_of({port.node, port.bearing + 4, -port.side}); }
  template <typename Visit>
  void visit_steps(const State& state, Node node, const Visit& visit);
  template <typename Visit>
  void visit_dives(const State& state, const Visit& visit);
  std::optional<Cost> dive_cost(const State& from, const LayerChange& change, const State& to);
  PairRun run_along(const std::vector<Node>& path);

  PairLattice& lattice_;
  PairSearchLimits limits_;
  std::map<Node, Port> sources_;
  std::map<Node, Port> targets_;
  Span aim_;
  std::optional<WayLeft> way_left_;
  std::set<std::pair<int, int>> without_vias_;  // Rows and columns.
  int strides_after_vias_ = 0;                  // Straight on, which keeps the next vias away.
  Node goal_;
  WeightedSearch search_;
};

}  // namespace wb
