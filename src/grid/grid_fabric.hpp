// A grid board as a graph: a node for each cell of each layer.
#pragma once

#include "model/board.hpp"
#include "model/result.hpp"
#include "route/fabric.hpp"

namespace wb {

class GridFabric final : public Fabric {
 public:
  static constexpr std::size_t bytes_per_node = sizeof(std::uint32_t);
  static std::size_t states_per_node(const Board& board) { return board.costs.bend > 0 ? 2 : 1; }

  explicit GridFabric(const Board& board);

  Size size() const override;
  Position position(Node node) const override {
    const Node cell = node / layers_;
    return {static_cast<int>(cell / cols_), static_cast<int>(cell % cols_), static_cast<int>(node % layers_)};
  }
  bool find_path(const PathRequest& request, WeightedSearch& search) const override;
  bool suits_field(const Tolls& tolls) const override;
  void spread(const PathRequest& request, CostField& field) const override;
  Cost start_cost(int /*net*/, Node /*node*/, const Tolls& /*tolls*/) const override { return 0; }
  Cost cost(int net, std::span<const Branch> branches, const Pieces& pieces) const override;
  Slot slot(int /*net*/, Node node) const override { return node; }
  void add_claims(int /*net*/, std::span<const Node> stretch, std::vector<Slot>& claims) const override {
    claims.insert(claims.end(), stretch.begin(), stretch.end());
  }

  const Board& board() const { return board_; }
  Node node(const Position& cell) const { return (cell.row * cols_ + cell.col) * layers_ + cell.layer; }

  // An obstacle, or in `exclusive` mode a pin: only the pin's own net may enter it.
  bool is_wall(Node node) const { return extra_[node] == wall; }
  // What a wire pays for using a cell that is not a wall or its own pin.
  Cost extra_cost(Node node) const { return extra_[node] * step_cost; }

  // Length, vias and bends.
  Figures count_moves(std::span<const Branch> branches) const;

 private:
  class Graph;
  class Painter;
  static constexpr std::uint32_t wall = ~std::uint32_t{0};

  Cost step_price(const Tolls& tolls, int layer, Heading heading) const {
    return step_cost + (layers_ > 1 && (layer + heading) % 2 == 1 ? tolls.against_grain : 0);
  }
  void add_regions();
  void add_walls();

  const Board& board_;
  Node cols_;
  Node layers_;
  ZeroedArray<std::uint32_t> extra_;
  Cost most_extra_ = 0;
};

}  // namespace wb
