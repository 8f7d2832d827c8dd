#include "draw/pcb_markup.hpp"

#include <algorithm>
#include <functional>
#include <string_view>

namespace wb::draw {
namespace {

constexpr std::string_view keepout_style =
    R"(fill-opacity=".15" stroke-opacity=".6" stroke-width="1" stroke-dasharray="2 3")";

// The top is red and the bottom blue, as in most layout tools.
Colour layer_colour(const Pcb& pcb, int layer) {
  if (layer == 0) return palette::wire(0);
  if (layer + 1 == static_cast<int>(pcb.layers.size())) return palette::wire(1);
  return palette::wire(2 + (layer - 1) % (palette::wires.size() - 2));
}

std::string group(std::string_view attributes, const std::string& content) {
  return content.empty() ? "" : fmt::format("<g {}>\n{}</g>\n", attributes, content);
}

std::string coloured(Colour colour) { return fmt::format(R"(fill="{0}" stroke="{0}")", colour.text()); }

std::string outlined(Colour colour, double width) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{}")", colour.text(), width);
}

std::string as_names(const std::string& texts) {
  return group(fmt::format(R"(fill="{}" text-anchor="middle" pointer-events="none")", palette::page.text()),
               texts);
}

LegendKey keepout_key() {
  return {"keep-out",
          fmt::format(R"(<path d="M4.5 .5h11v11h-11z" {} {}/>)", coloured(palette::wire(0)), keepout_style)};
}

LegendKey trouble_key() {
  return {"blocked here",
          fmt::format(R"(<circle cx="10" cy="6" r="5" {}/>)", outlined(palette::failure, 1.5))};
}

}  // namespace

std::string stacked(const Pcb& pcb, const PcbMarkup& parts) {
  const auto each_layer = [&](const auto& part_of) {
    std::string markup;
    for (int layer = static_cast<int>(parts.layers.size()) - 1; layer >= 0; --layer)
      markup += group(fmt::format(R"(data-layer="{}" {})", layer, coloured(layer_colour(pcb, layer))),
                      std::invoke(part_of, parts.layers[layer]));
    return markup;
  };
  std::string markup = fmt::format("<path fill=\"{}\" stroke=\"{}\" stroke-width=\"1.5\" d=\"{}\"/>\n",
                                   palette::board.text(), palette::faint_text.text(), parts.outline);
  markup += group(outlined(palette::faint_text, 1.5), parts.other_edges);
  markup +=
      group(R"(fill-opacity=".03" stroke-opacity=".35" stroke-width="1")", each_layer(&LayerMarkup::planes));
  markup += each_layer([](const LayerMarkup& layer) { return group(R"(opacity=".2")", layer.fills); });
  markup += group(keepout_style, each_layer(&LayerMarkup::keepouts));
  markup += group(R"(opacity=".25")", each_layer(&LayerMarkup::texts));
  markup += group(R"(opacity=".55")", each_layer(&LayerMarkup::drawings));
  markup += group(R"(stroke-opacity=".4")", each_layer(&LayerMarkup::kept_tracks));
  markup += group(R"(stroke-opacity=".8")", each_layer(&LayerMarkup::tracks));
  // Names go with their layer, so that a pad on top hides the name of one below it.
  markup += each_layer([](const LayerMarkup& layer) { return layer.pads + as_names(layer.names); });
  markup += group(coloured(palette::metal), parts.through_pads);
  markup += group(coloured(palette::plated_hole) + R"( pointer-events="none")", parts.plated_holes);
  markup += group(coloured(palette::obstacle), parts.bare_holes);
  markup +=
      group(fmt::format(R"(fill="{}" stroke="{}")", palette::page.text(), palette::metal.text()), parts.vias);
  markup += as_names(parts.names);
  markup += group(outlined(palette::failure, 1.5) + R"( stroke-dasharray="6 5")", parts.open_connections);
  markup += group(outlined(palette::failure, 2) + R"( class="trouble")", parts.trouble);
  return group(R"(fill-rule="evenodd" stroke-width="0" stroke-linecap="round" stroke-linejoin="round")",
               markup);
}

std::vector<LegendKey> legend_of(const Pcb& pcb, const PcbMarkup& parts) {
  const auto on_any_layer = [&](std::string LayerMarkup::*part) {
    return std::ranges::any_of(parts.layers,
                               [&](const LayerMarkup& layer) { return !(layer.*part).empty(); });
  };
  std::vector<LegendKey> keys;
  keys.reserve(parts.layers.size());
  for (int layer = 0; layer < std::ssize(parts.layers); ++layer)
    keys.push_back(wire_key(shortened(pcb.layers[layer].name, 24), layer_colour(pcb, layer), layer));
  if (!parts.through_pads.empty()) keys.push_back(dot_key("through pad", palette::metal));
  if (!parts.bare_holes.empty()) keys.push_back(dot_key("unplated hole", palette::obstacle));
  if (!parts.vias.empty()) keys.push_back(via_key());
  if (on_any_layer(&LayerMarkup::kept_tracks))
    keys.push_back(wire_key("existing wiring (dimmed)", Colour{0x743f40}, every_layer));
  if (on_any_layer(&LayerMarkup::drawings) || on_any_layer(&LayerMarkup::texts))
    keys.push_back(
        area_key("copper drawing or text", layer_colour(pcb, pcb.drawings.front().copper.layer), 0.5));
  if (on_any_layer(&LayerMarkup::planes))
    keys.push_back(area_key("zone", layer_colour(pcb, pcb.zones.front().layer), 0.25));
  if (on_any_layer(&LayerMarkup::keepouts)) keys.push_back(keepout_key());
  if (!parts.open_connections.empty()) keys.push_back(open_key());
  if (!parts.trouble.empty()) keys.push_back(trouble_key());
  return keys;
}

}  // namespace wb::draw
