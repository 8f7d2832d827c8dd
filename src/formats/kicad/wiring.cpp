#include "formats/kicad/wiring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "formats/kicad/curves.hpp"

namespace wb::kicad {
namespace {

constexpr std::size_t most_via_types = 10'000;

MaskMargins via_mask(const ViaType& type, std::array<bool, 2> tented, const Layers& layers,
                     const Settings& settings) {
  MaskMargins mask;
  if (!settings.checks("solder_mask_bridge")) return mask;
  if (!tented[0] && type.shapes.front().layer == layers.outer(0)) mask[0] = settings.mask_margin;
  if (!tented[1] && type.shapes.back().layer == layers.outer(1)) mask[1] = settings.mask_margin;
  return mask;
}

bool same_via_type(const ViaType& first, const ViaType& second) {
  const auto ring = [](const LayerShape& copper) { return std::pair(copper.layer, copper.shape.radius); };
  return std::tie(first.drill, first.kind, first.mask) == std::tie(second.drill, second.kind, second.mask) &&
         std::ranges::equal(first.shapes, second.shapes, {}, ring, ring);
}

}  // namespace

std::optional<Track> read_track(Item item, const Layers& layers) {
  item.need(item.find("layers") ? "layers" : "layer");
  const LayerSet copper = layers.of(item).copper;
  if (copper == 0) return std::nullopt;
  const Point start = point_in(item.need("start"));
  const Point end = point_in(item.need("end"));
  return Track{.layer = std::countr_zero(copper),
               .width = std::max<Nanometres>(length_in(item.need("width")), 0),
               .points = item.keyword() == "arc" ? arc_through(start, point_in(item.need("mid")), end)
                                                 : Line{start, end}};
}

ViaType make_via_type(ViaKind kind, ViaSize size, int top, int bottom, const Layers& layers,
                      const Settings& settings) {
  ViaType type{
      .name = millimetres(size.diameter) + '/' + millimetres(size.drill), .drill = size.drill, .kind = kind};
  if (kind != ViaKind::through) type.name += fmt::format(" {}-{}", layers.name(top), layers.name(bottom));
  for (int layer = top; layer <= bottom; ++layer)
    type.shapes.push_back({layer, {{Point{}}, (size.diameter + 1) / 2}});
  type.mask = via_mask(type, settings.tents_vias, layers, settings);
  return type;
}

ViaType read_via_type(Item item, const Layers& layers, const Settings& settings, Nanometres class_drill) {
  const bool is_hidden = item.has_word("blind") || item.has_word("buried");
  const LayerSet ends = is_hidden || item.has_word("micro") ? layers.of(item).copper : layers.all();
  if (ends == 0) item.fail("this via is on none of the board's copper layers");
  const int top = std::countr_zero(ends);
  const int bottom = 63 - std::countl_zero(ends);
  ViaKind kind = item.has_word("micro") ? ViaKind::micro : ViaKind::through;
  if (is_hidden) kind = top == 0 || bottom == layers.outer(1) ? ViaKind::blind : ViaKind::buried;

  const Nanometres drill = find_size(item, "drill").value_or(0);
  const ViaSize size{std::max<Nanometres>(length_in(item.need("size")), 0), drill > 0 ? drill : class_drill};
  ViaType type = make_via_type(kind, size, top, bottom, layers, settings);
  for (auto& [layer, shape] : type.shapes) {
    if (const std::optional<Item> own = stack_entry(item, layer, layers))
      shape.radius = (find_size(*own, "size").value_or(size.diameter) + 1) / 2;
  }
  type.mask = via_mask(type, tenting_of(item, settings.tents_vias), layers, settings);
  return type;
}

ViaSize size_of(const ViaType& type) { return {2 * type.shapes.front().shape.radius, type.drill}; }

std::optional<int> find_via_type(const std::vector<ViaType>& types, const ViaType& type) {
  const auto found =
      std::ranges::find_if(types, [&](const ViaType& other) { return same_via_type(type, other); });
  return found == types.end() ? std::nullopt : std::optional(static_cast<int>(found - types.begin()));
}

int add_via_type(std::vector<ViaType>& types, const ViaType& type) {
  if (const std::optional<int> found = find_via_type(types, type)) return *found;
  if (types.size() == most_via_types)
    throw InputError(fmt::format("the board has more than {} kinds of via", most_via_types));
  types.push_back(type);
  return static_cast<int>(types.size()) - 1;
}

std::optional<Item> stack_entry(Item item, int layer, const Layers& layers) {
  const std::optional<Item> stack = layer == 0 ? std::nullopt : item.find("padstack");
  if (!stack) return std::nullopt;
  for (const Item entry : stack->all("layer")) {
    const std::string name = text_of(entry.word(0, "a name"));
    if (name == "Inner" ? layer != layers.outer(1) : layers.copper_named(name) == layer) return entry;
  }
  return std::nullopt;
}

}  // namespace wb::kicad
