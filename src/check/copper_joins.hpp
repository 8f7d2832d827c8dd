// Which of a net's pads its copper joins.
#pragma once

#include <utility>
#include <vector>

#include "copper/pcb.hpp"
#include "model/disjoint_sets.hpp"
#include "model/result.hpp"

namespace wb {

// A graph of what touches what: the net's pads, then each new segment and via, then its own wiring and
// planes.
class CopperJoins {
 public:
  // The board and the copper must outlive this object.
  CopperJoins(const Pcb& pcb, int net, const Copper& added);

  // The fewest and shortest connections between pads that would complete the net.
  std::vector<OpenConnection> open_connections() const;

  // The new copper without the tracks, ends of tracks and vias that no connection needs.
  Copper needed_copper() const;

 private:
  struct Piece {
    int node = 0;
    LayerShape copper;
  };
  struct Centre {
    int node = 0;
    Point at;
    std::uint64_t layers = 0;
  };

  void add_node(std::vector<LayerShape> shapes, const Point* centre);
  void add_copper(const Copper& copper);
  void link_touching_pieces();
  void link_plane(const Zone& plane);

  DisjointSets groups(const std::vector<bool>& absent) const;
  int pad_group_count(const std::vector<bool>& absent) const;
  bool is_held(Point end, int layer, int first_node, int last_node, const std::vector<bool>& absent) const;

  const Pcb& pcb_;
  const PcbNet& net_;
  const Copper& added_;
  int node_count_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Centre> centres_;  // Of pads and vias.
  std::vector<std::pair<int, int>> links_;
};

}  // namespace wb
