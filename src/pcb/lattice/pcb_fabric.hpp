// A PCB on one lattice as a graph: tracks in eight directions, vias, and stubs into pads and through gates.
#pragma once

#include <unordered_map>

#include "pcb/lattice/halos.hpp"
#include "pcb/lattice/net_view.hpp"
#include "pcb/lattice/stub_claims.hpp"
#include "pcb/lattice/terminals.hpp"
#include "route/fabric.hpp"

namespace wb {

// To the engine, a net is its place in the list of open nets.
class PcbFabric final : public Fabric {
 public:
  static constexpr std::size_t bytes_per_slot = sizeof(NodeAccess) + sizeof(std::uint32_t);

  // The arguments must outlive it. `passable` has what the plan lets wires cross, which `obstacles` then
  // lacks.
  PcbFabric(const CopperIndex& obstacles, const std::vector<Item>& passable, const std::vector<OpenNet>& nets,
            const PassPlan& plan, const Stop& stop);

  Size size() const override;
  Position position(Node node) const override {
    return lattice_.position(is_stub(node) ? stub(node).node : node);
  }
  bool find_path(const PathRequest& request, WeightedSearch& search) const override;
  void spread(const PathRequest& request, CostField& field) const override;
  Cost start_cost(int net, Node node, const Tolls& tolls) const override;
  Cost cost(int net, std::span<const Branch> branches, const Pieces& pieces) const override;
  Slot slot(int net, Node node) const override {
    if (is_stub(node)) return room_.slot(profiles_.most() - 1, node);
    const NetView::Level& level = views_[net].levels[level_of(node)];
    return (is_narrow(views_[net], level, node) ? level.narrow_map : level.usual_map) + node;
  }
  void add_claims(int net, std::span<const Node> stretch, std::vector<Slot>& claims) const override;

  const Lattice& lattice() const { return lattice_; }
  const std::vector<Job>& jobs() const { return terminals_.jobs; }
  Cost cost_of_length(double nanometres) const;

  // Appends a track for each layer and width that the branch has, and its vias.
  void add_copper(int net, const Branch& branch, Copper& copper) const;

 private:
  class Graph;
  class Painter;

  // A stub as the search sees it.
  struct StubMove {
    Cost cost = 0;
    Heading heading = no_heading;  // As it arrives at its node.
    Node first_across = 0;         // For a gate's: the stubs of its other side.
    Node end_across = 0;
  };

  static constexpr Cost diagonal_cost = 23;  // step_cost times the root of 2.
  // On a step's cost:
  static constexpr Cost narrow_factor = 3;
  static constexpr Cost escape_factor = 4;

  static Cost move_cost(Heading heading) { return heading % 2 == 0 ? step_cost : diagonal_cost; }
  Cost grain_toll(const Tolls& tolls, int level, Heading heading) const {
    if (levels_.first_via() == 1) return 0;
    return heading % 2 == 1 ? tolls.against_grain / 2 : (heading / 2 + level) % 2 * tolls.against_grain;
  }
  // A shift of the estimate, since a net's own pour is cheap. A hasty search takes half of it.
  static int discount_for(const NetView& view, const SearchQuery& query) {
    return !view.is_poured ? 0 : query.overestimate > 2 ? 1 : 2;
  }
  Cost entry_toll(int net, Node node, const Position& at, const Tolls& tolls) const;
  std::size_t tile_of(const Position& at) const {
    return static_cast<std::size_t>(at.row / lane_count) * (lattice_.cols / lane_count + 1) +
           at.col / lane_count;
  }
  const std::vector<Node>& stubs_in_tile(const Position& at) const { return stubs_by_tile_[tile_of(at)]; }

  int level_of(Node node) const { return static_cast<int>(node % lattice_.depth); }
  bool is_stub(Node node) const { return node >= lattice_nodes_; }
  const Stub& stub(Node node) const { return terminals_.stubs[node - lattice_nodes_]; }
  const StubMove& stub_move(Node node) const { return stub_moves_[node - lattice_nodes_]; }
  bool is_narrow(const NetView& view, const NetView::Level& level, Node node) const {
    return level.narrow_map != level.usual_map && !room_[level.usual_map + node].admits(view.net);
  }
  bool is_narrow_step(const NetView& view, Node from, Node to, Heading heading) const;
  Cost narrow_via_cost() const { return via_cost_ + via_cost_ / 2; }
  Cost stub_cost(const NetView& view, Node node) const;
  Cost node_cost(const NetView& view, Node node) const;
  Heading heading_between(Node from, Node to) const;
  Terminals terminals_and_gates(const CopperIndex& obstacles, const std::vector<OpenNet>& nets,
                                const Stop& stop) const;
  void link_stubs();

  const Pcb& pcb_;
  Levels levels_;
  Profiles profiles_;
  Lattice lattice_;
  Node lattice_nodes_;
  Cost via_cost_;
  std::array<int, steps.size()> offsets_{};
  FreeRoom room_;
  Terrain terrain_;
  Terminals terminals_;
  StubClaims stub_claims_;
  std::vector<StubMove> stub_moves_;
  std::unordered_map<Node, std::vector<Node>> stubs_at_;
  std::vector<std::vector<Node>> stubs_by_tile_;
  std::vector<std::vector<Halo>> halos_;  // By level and profile.
  std::vector<NetView> views_;
};

}  // namespace wb
