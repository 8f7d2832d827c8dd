#include "formats/kicad/layers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/kicad/patterns.hpp"

namespace wb::kicad {
namespace {

constexpr int most_copper_layers = 32;

struct Ply {
  bool is_copper = false;
  Nanometres thickness = 0;
};

std::vector<Ply> written_plies(Item board) {
  const std::optional<Item> setup = board.find("setup");
  const std::optional<Item> stackup = setup ? setup->find("stackup") : std::nullopt;
  if (!stackup) return {};
  std::vector<Ply> plies;
  for (const Item layer : stackup->all("layer")) {
    const std::string name = text_of(layer.word(0, "a name"));
    if (!name.ends_with(".Cu") && !name.starts_with("dielectric")) continue;
    plies.push_back({name.ends_with(".Cu")});
    for (const Item sublayer : layer.all("thickness")) plies.back().thickness += length_in(sublayer);
  }
  return plies;
}

std::vector<Ply> default_plies(Item board, int layers) {
  constexpr Nanometres copper = 35'000;
  constexpr Nanometres masks = 20'000;
  const std::optional<Item> general = board.find("general");
  const Nanometres whole = (general ? find_size(*general, "thickness") : std::nullopt).value_or(1'600'000);
  std::vector<Ply> plies{{true, copper}};
  for (int layer = 1; layer < layers; ++layer) {
    plies.push_back({false, std::max<Nanometres>(0, whole - masks - layers * copper) / (layers - 1)});
    plies.push_back({true, copper});
  }
  return plies;
}

}  // namespace

// The numbers changed twice, but every version lists the copper layers first and from the top.
Layers::Layers(Item board) {
  const Item table = board.need("layers");
  std::vector<Item> rows;
  for (const Item row : table) {
    if (!row.is_list()) row.fail("expected a layer in brackets");
    const std::string name = text_of(row.word(0, "a name"));
    if (!is_one_of(row.word(1, "a type").written(), {"signal", "power", "mixed", "jumper"})) break;
    if (!rows.empty() && names_.back() == "B.Cu" && !name.ends_with(".Cu")) break;
    if (count() == most_copper_layers)
      row.fail(fmt::format("a board has at most {} copper layers", most_copper_layers));
    if (!copper_.emplace(name, count()).second) row.fail("two layers have this name");
    names_.push_back(name);
    rows.push_back(row);
  }
  if (count() < 2) table.fail("a KiCad board has at least two copper layers");
  for (int layer = 0; layer < count(); ++layer) {
    copper_.emplace(layer == 0 ? "F.Cu" : layer == outer(1) ? "B.Cu" : fmt::format("In{}.Cu", layer), layer);
  }
  for (int layer = 0; layer < count(); ++layer) {
    const std::optional<Item> own = rows[layer].find_word(2);
    if (own && own->written() != "hide") copper_.emplace(text_of(*own), layer);
  }
}

std::optional<int> Layers::copper_named(std::string_view name) const {
  const auto found = copper_.find(name);
  return found == copper_.end() ? std::nullopt : std::optional(found->second);
}

LayerSet Layers::matching(std::string_view pattern) const {
  LayerSet set = 0;
  for (const auto& [name, layer] : copper_) {
    if (fits_wildcard(name, pattern)) set |= only_layer(layer);
  }
  return set;
}

void Layers::add_named(std::string_view name, OnLayers& layers) const {
  const LayerSet outers = only_layer(0) | only_layer(outer(1));
  const auto mark = [&](std::array<bool, 2>& sides) {
    sides[0] |= !name.starts_with('B');
    sides[1] |= !name.starts_with("F.");
  };
  if (is_one_of(name, {"F.Mask", "B.Mask", "*.Mask", "F&B.Mask"})) {
    mark(layers.mask);
  } else if (is_one_of(name, {"F.CrtYd", "B.CrtYd", "*.CrtYd"})) {
    mark(layers.courtyard);
  } else if (name == "Edge.Cuts") {
    layers.outline = true;
  } else if (name == "Margin") {
    layers.margin = true;
  } else if (name == "*.Cu") {
    layers.copper |= all();
  } else if (name == "F&B.Cu") {
    layers.copper |= outers;
  } else if (name == "*In.Cu") {
    layers.copper |= all() & ~outers;
  } else if (const std::optional<int> layer = copper_named(name)) {
    layers.copper |= only_layer(*layer);
  }
}

OnLayers Layers::of(Item item) const {
  OnLayers layers;
  for (const Item list : item) {
    if (list.keyword() != "layer" && list.keyword() != "layers") continue;
    for (const Item name : list) add_named(text_of(name), layers);
  }
  return layers;
}

std::vector<int> Layers::each(LayerSet set) const {
  std::vector<int> layers;
  for (int layer = 0; layer < count(); ++layer) {
    if ((set & only_layer(layer)) != 0) layers.push_back(layer);
  }
  return layers;
}

// A via runs from the outside of an outer layer, and from the middle of an inner one.
std::vector<PcbLayer> Layers::stack(Item board, bool vias_have_height) const {
  std::vector<Ply> plies = written_plies(board);
  if (std::ranges::count(plies, true, &Ply::is_copper) != count()) plies = default_plies(board, count());
  std::vector<PcbLayer> layers;
  Nanometres above = 0;
  for (const Ply& ply : plies) {
    const int layer = static_cast<int>(layers.size());
    const Nanometres depth = layer == 0 ? 0 : above + ply.thickness / (layer == outer(1) ? 1 : 2);
    if (ply.is_copper) layers.push_back({.name = names_[layer], .depth = vias_have_height ? depth : 0});
    above += ply.thickness;
  }
  return layers;
}

}  // namespace wb::kicad
