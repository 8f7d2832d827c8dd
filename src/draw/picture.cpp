// What the pictures of grids and of circuit boards have in common.
#include "draw/picture.hpp"

#include <unordered_map>

namespace wb::draw {

std::vector<const NetResult*> results_by_name(const std::vector<std::string>& names,
                                              const BoardResult& result) {
  std::unordered_map<std::string_view, const NetResult*> by_name;
  for (const NetResult& net : result.routing.nets) by_name.emplace(net.name, &net);
  std::vector<const NetResult*> results;
  results.reserve(names.size());
  for (const std::string& name : names) results.push_back(by_name[name]);
  return results;
}

std::vector<OpenConnection> open_connections(const NetResult& net, std::size_t pin_count) {
  const bool is_joined = net.figures.connected > 0 && net.figures.connected == net.figures.connections;
  if (net.status == Status::routed || is_joined) return {};
  const int pins = static_cast<int>(pin_count);
  std::vector<OpenConnection> open = net.diagnosis.open;
  std::erase_if(open, [&](const OpenConnection& ends) {
    return ends.from < 0 || ends.from >= pins || ends.to < 0 || ends.to >= pins;
  });
  if (open.empty()) {
    for (int pin = 1; pin < pins; ++pin) open.push_back({pin - 1, pin});
  }
  return open;
}

std::string tooltip(std::string_view text) { return "<title>" + xml_text(shortened(text, 160)) + "</title>"; }

LegendKey wire_key(std::string label, Colour colour, int layer) {
  return {std::move(label),
          fmt::format(R"(<path d="M3 6h14" stroke="{}" stroke-width="5" stroke-linecap="round"/>)",
                      colour.text()),
          layer};
}

LegendKey area_key(std::string label, Colour colour, double opacity) {
  return {std::move(label),
          fmt::format(R"(<path d="M4 0h12v12H4z" fill="{}" fill-opacity="{}"/>)", colour.text(), opacity)};
}

LegendKey dot_key(std::string label, Colour colour) {
  return {std::move(label), fmt::format(R"(<circle cx="10" cy="6" r="5.5" fill="{}"/>)", colour.text())};
}

LegendKey via_key() {
  return {"via", fmt::format(R"(<circle cx="10" cy="6" r="3.5" fill="{}" stroke="{}" stroke-width="2"/>)",
                             palette::page.text(), palette::metal.text())};
}

LegendKey open_key() {
  return {"not connected",
          fmt::format(R"(<path d="M0 6h20" stroke="{}" stroke-width="2" stroke-dasharray="5 2.5"/>)",
                      palette::failure.text())};
}

}  // namespace wb::draw
