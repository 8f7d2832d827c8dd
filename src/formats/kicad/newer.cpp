// Boards from a KiCad after version 10 are read as long as nothing unknown in them can bear on copper.
#include <fmt/core.h>

#include "formats/kicad/board.hpp"

namespace wb::kicad {
namespace {

// What KiCad 10 may write inside a pad, a track, a via, a zone or a figure.
bool is_known_setting(std::string_view keyword) {
  return is_one_of(keyword, {"angle",
                             "at",
                             "attr",
                             "back_post_machining",
                             "backdrill",
                             "capping",
                             "center",
                             "chamfer",
                             "chamfer_ratio",
                             "clearance",
                             "connect_pads",
                             "covering",
                             "die_delay",
                             "die_length",
                             "drill",
                             "end",
                             "fill",
                             "fill_segments",
                             "filled_areas_thickness",
                             "filled_polygon",
                             "filling",
                             "free",
                             "front_post_machining",
                             "hatch",
                             "keep_end_layers",
                             "keepout",
                             "layer",
                             "layers",
                             "locked",
                             "mid",
                             "min_thickness",
                             "name",
                             "net",
                             "net_name",
                             "options",
                             "padstack",
                             "pinfunction",
                             "pintype",
                             "placement",
                             "plugging",
                             "polygon",
                             "primitives",
                             "priority",
                             "property",
                             "pts",
                             "radius",
                             "rect_delta",
                             "remove_unused_layers",
                             "roundrect_rratio",
                             "size",
                             "solder_mask_margin",
                             "solder_paste_margin",
                             "solder_paste_margin_ratio",
                             "start",
                             "start_end_only",
                             "status",
                             "stroke",
                             "teardrops",
                             "tenting",
                             "tertiary_drill",
                             "thermal_bridge_angle",
                             "thermal_bridge_width",
                             "thermal_gap",
                             "tstamp",
                             "uuid",
                             "width",
                             "zone_connect",
                             "zone_layer_connections"});
}

bool names_copper(Item item, const Layers& layers) {
  if (!item.is_list()) return false;
  if (layers.of(item).shapes_copper() || item.find("net")) return true;
  for (const Item inner : item) {
    if (names_copper(inner, layers)) return true;
  }
  return false;
}

[[noreturn]] void refuse(Item item, const Board& board) {
  item.fail(
      fmt::format("{} may bear on copper and is unknown; the file's format is {}, and wirebatch reads up to "
                  "{} (KiCad 10)",
                  item.label(), board.version, newest_version));
}

}  // namespace

void refuse_unknown_item(Item item, const Board& board) {
  if (!is_one_of(item.keyword(), {"setup", "layers"}) && names_copper(item, board.layers))
    refuse(item, board);
}

void refuse_unknown_settings(Item item, const Board& board) {
  if (board.version <= newest_version) return;
  for (const Item setting : item) {
    if (setting.is_list() && !is_known_setting(setting.keyword())) refuse(setting, board);
  }
}

}  // namespace wb::kicad
