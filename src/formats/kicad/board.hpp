// A board while it is read, and the steps of reading it.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "copper/pcb.hpp"
#include "formats/kicad/curves.hpp"
#include "formats/kicad/layers.hpp"
#include "formats/kicad/nets.hpp"
#include "formats/kicad/settings.hpp"
#include "formats/kicad/syntax.hpp"

namespace wb::kicad {

// A footprint, as far as its items inherit from it or custom rules ask for it.
struct Part {
  int index = no_part;
  std::string reference;
  std::string library_id;
  std::string id;
  Placement placement;
  bool is_flipped = false;
  Variables fields;
  std::optional<Nanometres> clearance;
  std::optional<Nanometres> mask_margin;
  std::optional<PadJoin> join;
  bool may_bridge_mask = false;
  std::array<std::vector<Line>, 2> courtyard;  // Its lines, on the top and the bottom.
};

struct NamedArea {
  std::string name;
  std::string id;
  RuleArea area;
};

struct Board {
  int version = 0;
  Layers layers;
  Nets nets;
  Settings settings;
  Pcb pcb;
  std::vector<std::string> warnings;

  std::vector<Part> parts;
  std::vector<NamedArea> areas;
  std::vector<Line> edges;
  std::vector<LayerShape> shadows;         // What pours keep their clearance from, though tracks need not.
  std::vector<MaskOpening> mask_drawings;  // Their nets are not yet known.
  std::vector<EffectiveClass> classes;     // One for each of `pcb.classes`.

  // Curves and `*.Cu` make much of a few bytes, so the points that an item adds are counted.
  void count_points(Item item, std::size_t added);
  std::size_t points = 0;
};

// The margin or clearance of a pad or a footprint. None if it inherits one.
std::optional<Nanometres> find_override(Item item, std::string_view keyword, int version);
std::optional<PadJoin> find_join(Item item);
std::string id_of(Item item);

void read_footprint(Item footprint, Board& board);
void read_pad(Item item, const Part& part, Board& board);
void read_zone(Item item, Board& board);
// False if the item is no kind of drawing. `part` is null for the board's own items.
bool read_drawing(Item item, Part* part, Board& board);

// Each throws if a board that is newer than this reader has something unknown that bears on copper.
void refuse_unknown_item(Item item, const Board& board);
void refuse_unknown_settings(Item item, const Board& board);

// These follow the items, in this order.
void assign_classes(Board& board);
void adopt_loose_copper(Pcb& pcb);
void close_outline(Board& board);
void settle_masks_and_shadows(Board& board);
void read_custom_rules(std::string_view bytes, Board& board);
void offer_vias(Board& board);

// A closed outline with holes as one polygon: each hole hangs on a cut of no width.
Shape area_with_holes(Line outline, const std::vector<Line>& holes);

struct Rings {
  std::vector<Line> closed;
  std::vector<Line> open;
  std::vector<Line> spare;  // Drawn twice, or too short to lead anywhere.
};
// Joins lines whose ends lie within `reach` of each other.
Rings join_into_rings(const std::vector<Line>& lines, Nanometres reach);

}  // namespace wb::kicad
