// Which of a net's pads its copper and its fill join.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "copper/fill.hpp"
#include "model/disjoint_sets.hpp"
#include "model/result.hpp"

namespace wb {

class CopperJoins {
 public:
  // The board must outlive this object. Pieces of other nets in `fill` are passed over.
  CopperJoins(const Pcb& pcb, int net, const Copper& added, const Fill& fill);

  // The fewest and shortest connections between pads that would complete the net.
  std::vector<OpenConnection> open_connections() const;

  // Where the format's own tool objects to them: wiring that joins no pad, or new wiring that leads nowhere.
  std::optional<std::string> loose_wiring() const;

 private:
  // A shape of a pad, a segment, a via or a drawing.
  struct Piece {
    int node = 0;
    Item item;
    unsigned held_ends = 0;  // Of a segment: a bit for each that lies in other copper.
    LayerSet held_layers = 0;
  };

  void add_pieces(const Copper& added);
  void link_pieces();
  void link_fill(const FillPiece& piece, int node);
  void note_touch(Piece& piece, const Piece& other);

  const Pcb& pcb_;
  int net_;
  std::vector<Piece> pieces_;
  int node_count_ = 0;
  std::vector<std::pair<int, int>> links_;
  std::vector<int> group_of_;  // Pads are the first nodes, so a group that has any is named by one.
};

}  // namespace wb
