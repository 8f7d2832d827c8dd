// What follows from drawings once all the copper is known.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "formats/kicad/board.hpp"
#include "formats/text/source_text.hpp"

namespace wb::kicad {
namespace {

struct NetCopper {
  LayerShape copper;
  Box box;
  int net = no_net;
};

std::vector<NetCopper> outer_copper(const Board& board) {
  const Pcb& pcb = board.pcb;
  std::vector<NetCopper> found;
  const auto add = [&](const LayerShape& copper, int net) {
    if (net != no_net && (copper.layer == 0 || copper.layer == board.layers.outer(1)))
      found.push_back({copper, bounds(copper.shape), net});
  };
  for (const Pad& pad : pcb.pads) {
    for (const LayerShape& copper : pad.shapes) add(copper, pad.net);
  }
  for (int net = 0; net < std::ssize(pcb.nets); ++net) {
    for (const LayerShape& copper : shapes_of(pcb, pcb.nets[net].wiring)) add(copper, net);
  }
  return found;
}

std::set<int> nets_laid_bare(const LayerShape& opening, const std::vector<NetCopper>& coppers) {
  const Box box = bounds(opening.shape);
  std::set<int> nets;
  for (const auto& [copper, copper_box, net] : coppers) {
    if (copper.layer == opening.layer && box.overlaps(copper_box) && gap(copper.shape, opening.shape) <= 0)
      nets.insert(net);
  }
  return nets;
}

// KiCad lets an opening lay one net bare, and blames any track in one that has two.
void settle_masks(Board& board) {
  Pcb& pcb = board.pcb;
  if (!board.settings.checks("solder_mask_bridge")) {
    pcb.mask_openings.clear();
    for (Pad& pad : pcb.pads) pad.mask = {};
    return;
  }
  if (board.mask_drawings.empty()) return;
  const std::vector<NetCopper> coppers = outer_copper(board);
  bool has_warned = false;
  for (MaskOpening& opening : board.mask_drawings) {
    const std::set<int> nets = nets_laid_bare(opening.area, coppers);
    if (nets.size() == 1 && opening.net == no_net) opening.net = *nets.begin();
    if (nets.size() > 1 && !std::exchange(has_warned, true)) {
      const Point at = opening.area.shape.points.front();
      board.warnings.push_back(
          fmt::format("the mask opening at ({}, {}) lays both {} and {} bare, so no track may enter it; if "
                      "that is meant, allow mask bridges in KiCad",
                      millimetres(at.x), millimetres(at.y), quoted_text(pcb.nets[*nets.begin()].name),
                      quoted_text(pcb.nets[*nets.rbegin()].name)));
    }
    pcb.mask_openings.push_back(std::move(opening));
  }
}

void settle_shadows(Board& board) {
  Pcb& pcb = board.pcb;
  std::vector<std::optional<Nanometres>> reach(pcb.layers.size());
  for (const Zone& zone : pcb.zones) {
    reach[zone.layer] = std::max({reach[zone.layer].value_or(0), zone.clearance, pcb.limits.clearance,
                                  pcb.class_of(zone.net).clearance, pcb.class_of(no_net).clearance});
  }
  for (LayerShape& shadow : board.shadows) {
    const std::optional<Nanometres> clearance = reach[shadow.layer];
    if (!clearance) continue;
    // KiCad grows the box with square corners.
    shadow.shape.radius += *clearance * 3 / 2;
    pcb.keepouts.push_back({.area = std::move(shadow), .bars_tracks = false, .bars_vias = false});
  }
}

}  // namespace

void settle_masks_and_shadows(Board& board) {
  settle_masks(board);
  settle_shadows(board);
}

}  // namespace wb::kicad
