// A printed circuit board as data: everything is placed, rotated and in nanometres.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "copper/custom_rule.hpp"
#include "copper/resolution.hpp"
#include "copper/shape.hpp"
#include "model/expectation.hpp"

namespace wb {

inline constexpr int no_net = -1;
inline constexpr int no_via = -1;
inline constexpr int no_part = -1;

struct PcbLayer {
  std::string name;
  bool carries_wires = true;
  Nanometres depth = 0;  // Below the top layer, for the length of a via.
};

// For the top and the bottom: how far the solder mask is drawn back from the copper. None where it covers it.
using MaskMargins = std::array<std::optional<Nanometres>, 2>;

// How a zone meets a pad of its own net.
enum class PadJoin { thermal, solid, none, thermal_if_drilled };

// What a pad says of its joins to zones. What it leaves out is the zone's to say.
struct PadRelief {
  std::optional<PadJoin> join;
  std::optional<Nanometres> gap;
  std::optional<Nanometres> spoke_width;
  Point hub;  // Where the four spokes meet.
  std::optional<double>
      turn;  // Of one spoke, in degrees from +x toward +y. None if their ways are not known.
  Nanometres widest_spoke = 0;
};

struct Pad {
  std::string name;  // "U1-3"
  Point centre;
  int net = no_net;
  // May be empty: a pad with no copper. Of several on one layer, a track should end in the first.
  std::vector<LayerShape> shapes;
  std::optional<Shape> hole;  // Through every layer.
  bool is_plated = true;
  int part = no_part;
  std::optional<Nanometres> clearance;  // Its own or its part's, which holds in place of any other.
  MaskMargins mask;
  PadRelief relief;
  std::vector<int> tied_nets;  // Other nets that its part joins it to on purpose.
  Nanometres die_length = 0;   // Of the wire inside the part, which counts toward the net's length.
};

enum class ViaKind { through, blind, buried, micro };

struct ViaType {
  std::string name;
  std::vector<LayerShape> shapes;  // Around the origin, from the top.
  Nanometres drill = 0;            // 0 if the file does not say.
  ViaKind kind = ViaKind::through;
  MaskMargins mask;
};

// Copper of two nets keeps the larger of their classes' clearances.
struct NetClass {
  std::string name;
  Nanometres width = 0;
  Nanometres clearance = 0;
  int via = no_via;
  LayerSet layers = all_layers;  // Those that its tracks may use.
  std::vector<int> other_vias;   // For where `via` does not fit or reach, the best first.
  Nanometres pair_width = 0;     // 0 if it sets none.
  Nanometres pair_gap = 0;
  // What the user asks for beyond the board's own rules. Each holds whatever those allow.
  std::optional<Nanometres> asked_width;
  std::optional<Nanometres> asked_min_width;
  Nanometres asked_clearance = 0;
  LayerSet asked_layers = all_layers;  // Elsewhere a track may only lead from a pad to a via.
};

struct PcbNet {
  std::string name;
  int net_class = 0;
  std::vector<int> pads;
  Copper wiring;          // Already on the board, and kept.
  int partner = no_net;   // The other net of its differential pair.
  bool is_chosen = true;  // If not, it keeps its wiring and has no result.
};

// Copper that is neither pad nor wire: a drawing, or a box that holds a text.
struct Drawing {
  LayerShape copper;
  int net = no_net;
  int part = no_part;
  bool is_text = false;
  std::vector<int> tied_nets;  // If it is the bridge of a net tie: the nets that it joins.
};

// A drawing on the solder mask. Two nets that it lays bare may be bridged in soldering.
struct MaskOpening {
  LayerShape area;   // On the outer layer under that mask.
  int net = no_net;  // The one net that may have new copper there.
};

struct Keepout {
  LayerShape area;
  bool bars_tracks = true;
  bool bars_vias = true;
  bool bars_pours = true;
  std::string name;
};

// A pour on one layer. The CAD tool fills it again around other nets' copper, so it is no obstacle.
struct Zone {
  int net = no_net;
  int layer = 0;
  std::vector<Point> outline;
  std::vector<std::vector<Point>> windows;
  std::string name;
  std::optional<int> priority;  // The higher is filled first. None if the file does not say.
  Nanometres clearance = 0;
  Nanometres min_width = 0;
  PadJoin join = PadJoin::thermal;
  Nanometres thermal_gap = 0;
  Nanometres spoke_width = 0;
  Nanometres corner_size = 0;  // Of the chamfer or fillet on the outline's corners.
  bool is_hatched = false;
};

// What holds on the whole board, where its format has such limits.
struct BoardLimits {
  Nanometres clearance = 0;
  std::optional<Nanometres> track_width;  // If none, a class's width is the limit.
  Nanometres via_diameter = 0;
  Nanometres drill = 0;
  Nanometres hole_clearance = 0;  // From a hole to another net's copper.
  Nanometres hole_to_hole = 0;
  Nanometres mask_to_copper = 0;  // From an opening in the mask to another net's copper.
  Nanometres mask_web = 0;        // Between the openings of two nets.
  int least_spokes = 2;           // A pad with fewer to its zone is starved.
};

// Where the formats' own tools judge a board differently.
struct Conventions {
  bool y_grows_down = false;
  bool areas_need_class_clearance =
      true;                           // Copper keeps its class's clearance from keep-outs and the outline.
  bool stray_wiring_is_open = false;  // A net is not whole while some of its wiring joins no pad.
};

// The user's choices for the whole board.
struct Steering {
  Nanometres via_cost = 4'000'000;   // What a via adds to a net's cost, as a length of track.
  std::optional<Nanometres> stitch;  // The pitch of vias between a net's pours.
  bool may_narrow = true;
};

// What a session file tells the CAD tool about its own export.
struct PcbOrigin {
  std::string design;
  std::string host_cad;
  std::string host_version;
};

struct Pcb {
  PcbOrigin origin;
  Conventions conventions;
  Resolution resolution;  // Of the routed file. Existing wiring and class widths are whole steps of it.
  std::vector<PcbLayer> layers;  // From the top.
  // Closed rings. The board is what lies inside an odd number of them, so a ring inside another is a cut-out.
  std::vector<std::vector<Point>> outline;
  std::vector<Shape> other_edges;  // Lines outside the rings that copper keeps the edge clearance from.
  Nanometres edge_clearance = 0;
  std::optional<Nanometres> pad_clearance;  // Enough between two pads, where their classes ask for more.
  BoardLimits limits;
  std::vector<Pad> pads;
  std::vector<ViaType> via_types;
  std::vector<NetClass> classes;  // The first is the default, and holds for copper with no net.
  std::vector<PcbNet> nets;       // A routing has a result for each that has two pads or more.
  Copper loose_wiring;            // Already on the board, with no net.
  std::vector<Drawing> drawings;
  std::vector<MaskOpening> mask_openings;
  std::vector<Keepout> keepouts;
  std::vector<Zone> zones;
  std::vector<CustomRule> custom_rules;  // Of those that match, the last holds.
  std::vector<std::string>
      unchecked_rules;  // The names of those that bear on wiring and cannot be evaluated.
  std::vector<AskedRule> asked_rules;
  Steering steering;
  Expectation expect;

  const NetClass& class_of(int net) const { return classes[net == no_net ? 0 : nets[net].net_class]; }
};

// The copper in a routed file, compared with its board's own wiring.
struct Session {
  std::vector<Copper> added;  // For each of the board's nets: what is not its own wiring.
  std::vector<int> altered;   // The nets, or `no_net`, whose own wiring is not all there.
};

// The indices of the nets that have something to join, in the order of a routing's results.
std::vector<int> nets_to_route(const Pcb& pcb);

bool zone_contains(const Zone& zone, Point point);
bool outline_contains(const Pcb& pcb, Point point);

// Each segment of each track, then each via's copper on each layer.
std::vector<LayerShape> shapes_of(const Pcb& pcb, const Copper& copper);

}  // namespace wb
