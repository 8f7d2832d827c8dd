// Tracks and vias, read and written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "copper/pcb.hpp"
#include "formats/kicad/layers.hpp"
#include "formats/kicad/settings.hpp"

namespace wb::kicad {

// Of a segment or an arc. None if it is on a layer that the board does not use.
std::optional<Track> read_track(Item item, const Layers& layers);

// `class_drill` is for a via that gives none.
ViaType read_via_type(Item item, const Layers& layers, const Settings& settings, Nanometres class_drill);
ViaType make_via_type(ViaKind kind, ViaSize size, int top, int bottom, const Layers& layers,
                      const Settings& settings);
ViaSize size_of(const ViaType& type);

std::optional<int> find_via_type(const std::vector<ViaType>& types, const ViaType& type);
int add_via_type(std::vector<ViaType>& types, const ViaType& type);

// What the (padstack ...) of a pad or a via says of this layer. None if it is like the top.
std::optional<Item> stack_entry(Item item, int layer, const Layers& layers);

}  // namespace wb::kicad
