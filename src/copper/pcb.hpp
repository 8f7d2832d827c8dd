// A printed circuit board as data: everything is placed, rotated and in nanometres.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "copper/resolution.hpp"
#include "copper/shape.hpp"
#include "model/expectation.hpp"

namespace wb {

inline constexpr int no_net = -1;
inline constexpr int no_via = -1;

// What a via adds to a net's cost, as a length of track.
inline constexpr Nanometres pcb_via_cost = 4'000'000;

struct PcbLayer {
  std::string name;
  bool carries_wires = true;
};

struct LayerShape {
  int layer = 0;
  Shape shape;
};

struct Pad {
  std::string name;  // "U1-3"
  Point centre;
  int net = no_net;
  std::vector<LayerShape> shapes;  // May be empty: a pad with no copper.
};

struct ViaType {
  std::string name;
  std::vector<LayerShape> shapes;  // Around the origin.
};

// Copper of two nets keeps the larger of their classes' clearances.
struct NetClass {
  std::string name;
  Nanometres width = 0;
  Nanometres clearance = 0;
  int via = no_via;
  std::uint64_t layers = ~std::uint64_t{0};  // A bit for each layer that its tracks may use.
};

struct PcbNet {
  std::string name;
  int net_class = 0;
  std::vector<int> pads;
  Copper wiring;  // Already on the board, and kept.
};

// New copper keeps its class's clearance from the area.
struct Keepout {
  LayerShape area;
  bool bars_tracks = true;
  bool bars_vias = true;
};

// A pour. It joins those pads and vias of its net that have copper on its layer and their centre in it.
// The CAD tool fills it again around other nets' copper, so it is no obstacle.
struct Plane {
  int net = no_net;
  int layer = 0;
  std::vector<Point> outline;
  std::vector<std::vector<Point>> windows;
};

// What a session file tells the CAD tool about its own export.
struct PcbOrigin {
  std::string design;
  std::string host_cad;
  std::string host_version;
};

struct Pcb {
  PcbOrigin origin;
  Resolution resolution;  // Of the session file. Existing wiring and class widths are whole steps of it.
  std::vector<PcbLayer> layers;  // From the top.
  // Closed rings. The board is what lies inside an odd number of them, so a ring inside another is a cut-out.
  std::vector<std::vector<Point>> outline;
  Nanometres edge_clearance = 0;  // Copper keeps this or its class's clearance from the outline, if larger.
  std::optional<Nanometres> pad_clearance;  // Enough between two pads, where their classes ask for more.
  std::vector<Pad> pads;
  std::vector<ViaType> via_types;
  std::vector<NetClass> classes;  // The first is the default, and holds for copper with no net.
  std::vector<PcbNet> nets;       // A routing has a result for each that has two pads or more.
  Copper loose_wiring;            // Already on the board, with no net.
  std::vector<Keepout> keepouts;
  std::vector<Plane> planes;
  Expectation expect;

  const NetClass& class_of(int net) const { return classes[net == no_net ? 0 : nets[net].net_class]; }
};

// The copper in a session file, compared with its board's own wiring.
struct Session {
  std::vector<Copper> added;  // For each of the board's nets: what is not its own wiring.
  std::vector<int> altered;   // The nets, or `no_net`, whose own wiring is not all there.
};

// The indices of the nets that have something to join, in the order of a routing's results.
std::vector<int> nets_to_route(const Pcb& pcb);

bool plane_contains(const Plane& plane, Point point);
bool outline_contains(const Pcb& pcb, Point point);

// Each segment of each track, then each via's copper on each layer.
std::vector<LayerShape> shapes_of(const Pcb& pcb, const Copper& copper);

}  // namespace wb
