// What a zone fills. It need not be the CAD tool's fill, but lies within it, so whatever it joins is joined.
#pragma once

#include <vector>

#include "copper/copper_index.hpp"
#include "model/stop.hpp"

namespace wb {

// A thermal relief's bridge from a pad to the fill.
struct Spoke {
  int pad = 0;
  Point from;
  Point to;
};

// One connected part of a fill: all that is within `radius` of its core. So no neck of it is thinner than
// the zone's minimum width.
class FillPiece {
 public:
  FillPiece(const Pcb& pcb, int zone_index, std::vector<std::vector<Point>> rings);

  bool core_contains(Point point) const;
  // Whether it overlaps the shape, and not by a mere sliver.
  bool joins(const Shape& shape) const;
  // Whether the whole of a line lies well inside it.
  bool covers(Point from, Point to) const;
  bool surrounds(const Shape& shape) const;
  // Only pieces of different zones can join.
  bool joins(const FillPiece& other) const;

  int zone;
  int net;
  int layer;
  Nanometres radius;
  std::vector<std::vector<Point>> core;  // Its outline, then its holes.
  Box box;
  std::vector<Spoke> spokes;

 private:
  bool has_edge_within(const Shape& shape, Nanometres reach) const;

  std::vector<std::pair<Point, Point>> edges_;
  BoxTree edge_tree_;
};

using Fill = std::vector<FillPiece>;

// Around all that the index holds. Pieces that join nothing are included. A stop leaves zones out.
Fill fill_net(const CopperIndex& index, int net, const Stop& stop = {});

// The same for several nets at once. The result has a place for each net of the board.
std::vector<Fill> fill_nets(const CopperIndex& index, const std::vector<int>& nets, const Stop& stop = {});

// Around the board and this new copper, for each of its nets.
Fill fill_board(const Pcb& pcb, const std::vector<Copper>& added, const Stop& stop = {});

// How the zone meets a pad of its net: `thermal`, `solid` or `none`.
PadJoin join_of(const Zone& zone, const Pad& pad);

// A zone on an inner layer, or on one that carries no wires.
bool is_plane(const Pcb& pcb, const Zone& zone);

// Gives the zones and pads of a file that does not describe them the settings of a cautious designer.
void assume_zone_settings(Pcb& pcb);

}  // namespace wb
