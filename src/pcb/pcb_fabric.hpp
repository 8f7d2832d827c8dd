// A PCB on one lattice as a graph: tracks in eight directions, vias, and stubs into pads.
#pragma once

#include <unordered_map>

#include "pcb/halos.hpp"
#include "pcb/stub_claims.hpp"
#include "pcb/terminals.hpp"
#include "route/fabric.hpp"

namespace wb {

// What holds for a board on every lattice.
struct PcbSurvey {
  explicit PcbSurvey(const Pcb& board);

  const Pcb& pcb;
  Profiles profiles;
  std::vector<Obstacle> obstacles;
  Rulebook rules;
  CopperIndex index;
  std::vector<OpenNet> nets;  // In the order of a routing's results.
};

class PcbFabric final : public Fabric {
 public:
  static constexpr std::size_t bytes_per_slot = sizeof(NodeAccess) + sizeof(std::uint32_t);

  PcbFabric(const PcbSurvey& survey, Lattice lattice, const Stop& stop);

  Size size() const override;
  Position position(Node node) const override {
    return lattice_.position(is_stub(node) ? stub(node).node : node);
  }
  bool find_path(const PathRequest& request, WeightedSearch& search) const override;
  Cost start_cost(int net, Node node, const Tolls& tolls) const override {
    return node_cost(node) + tolls.at(slot(net, node));
  }
  Cost cost(int net, std::span<const Branch> branches, const Pieces& pieces) const override;
  Slot slot(int net, Node node) const override {
    return room_.slot(is_stub(node) ? profiles_.count() - 1 : profiles_.of_net(net), node);
  }
  void add_claims(int net, std::span<const Node> stretch, std::vector<Slot>& claims) const override;

  const Lattice& lattice() const { return lattice_; }
  const std::vector<Job>& jobs() const { return terminals_.jobs; }
  Cost cost_of_length(double nanometres) const;

  // Appends a track for each layer that the branch runs on, and its vias.
  void add_copper(int net, const Branch& branch, Copper& copper) const;

 private:
  class Graph;

  // A stub as the search sees it.
  struct StubMove {
    Cost cost = 0;
    Heading heading = no_heading;  // Away from the pad.
  };

  bool is_stub(Node node) const { return node >= lattice_nodes_; }
  bool is_via(Node node) const { return !is_stub(node) && node % lattice_.levels() == lattice_.levels() - 1; }
  const Stub& stub(Node node) const { return terminals_.stubs[node - lattice_nodes_]; }
  const StubMove& stub_move(Node node) const { return stub_moves_[node - lattice_nodes_]; }
  Cost node_cost(Node node) const {
    return is_stub(node) ? stub_move(node).cost : is_via(node) ? via_cost_ : 0;
  }
  Heading heading_between(Node from, Node to) const;

  const Pcb& pcb_;
  const Profiles& profiles_;
  Lattice lattice_;
  Node lattice_nodes_;
  Cost via_cost_;
  std::array<int, steps.size()> offsets_{};
  FreeRoom room_;
  Terminals terminals_;
  StubClaims stub_claims_;
  std::vector<StubMove> stub_moves_;
  std::unordered_map<Node, std::vector<Node>> stubs_at_;
  std::vector<Halo> halos_;
};

}  // namespace wb
