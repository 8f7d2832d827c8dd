#include "formats/specctra/dsn_reader.hpp"
#include "copper/fill.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/specctra/design.hpp"
#include "formats/text/source_text.hpp"

namespace wb {
namespace {

using specctra::Design;
using specctra::List;

// Rounding to coarser steps would eat the margin that wires keep.
constexpr double coarsest_step = 1000;

std::string first_word(const List* list) {
  return list == nullptr || list->words.empty() ? "" : list->words.front().text;
}

void read_origin(Design& design) {
  Pcb& pcb = design.pcb;
  // KiCad names a design by the path that it was exported to.
  const std::string path = first_word(&design.root);
  pcb.origin.design = path.substr(path.find_last_of("/\\") + 1);
  if (const List* const parser = design.root.find("parser")) {
    pcb.origin.host_cad = first_word(parser->find("host_cad"));
    pcb.origin.host_version = first_word(parser->find("host_version"));
  }
  if (const List* const resolution = design.root.find("resolution")) {
    pcb.resolution = specctra::read_resolution(*resolution);
    while (pcb.resolution.step() > coarsest_step) pcb.resolution.steps_per_unit *= 10;
  } else if (design.root.find("unit") == nullptr) {
    design.warn(design.root.offset, "the board has no (unit ...) or (resolution ...); inches are assumed");
  }
}

// Drawing, bookkeeping, placement rules, and permissions that need not be taken up.
bool means_nothing_for_routing(const List& list) {
  static const std::set<std::string_view> keywords{"attach",
                                                   "color",
                                                   "colors",
                                                   "comp_order",
                                                   "floor_plan",
                                                   "image_property",
                                                   "lock_type",
                                                   "logical_part",
                                                   "net_number",
                                                   "off_grid",
                                                   "outline",
                                                   "part_library",
                                                   "physical_property",
                                                   "place_boundary",
                                                   "place_keepout",
                                                   "place_rule",
                                                   "pn",
                                                   "property",
                                                   "sequence_number",
                                                   "side",
                                                   "spare",
                                                   "status",
                                                   "supply",
                                                   "type",
                                                   "via_at_smd"};
  return keywords.contains(list.keyword) || (list.keyword == "grid" && first_word(&list) == "place");
}

void warn_of_unread(Design& design, const List& parent) {
  for (const List& list : parent.lists) {
    if (list.keyword == "parser") continue;
    if (list.was_read || list.keyword == "control") {
      warn_of_unread(design, list);
    } else if (!means_nothing_for_routing(list)) {
      design.warn(list.offset, fmt::format("{} in {} is not honoured", list.label(), parent.label()));
    }
  }
}

std::vector<std::string> warning_lines(const Design& design, const SourceText& source) {
  std::vector<std::pair<std::size_t, std::string>> in_order;
  for (const auto& [message, offset] : design.warnings) in_order.emplace_back(offset, message);
  std::sort(in_order.begin(), in_order.end());
  std::vector<std::string> lines;
  for (const auto& [offset, message] : in_order) {
    const bool has_place = offset != design.root.offset && offset != std::string::npos;
    lines.push_back(has_place ? fmt::format("line {}: {}", source.place_at(offset).line, message) : message);
  }
  return lines;
}

}  // namespace

DsnFile read_dsn(std::string_view bytes) {
  SourceText source(bytes);
  source.mend_lone_returns();
  try {
    const List root = specctra::parse(source.text(), "pcb", "design");
    Design design(root);
    read_origin(design);
    read_layers(design);
    read_padstacks(design);
    place_parts(design);
    read_nets(design);
    read_wiring(design);
    read_outline(design);
    read_keepouts(design);
    read_planes(design);
    read_rules(design);
    read_signal_rules(design);
    assume_zone_settings(design.pcb);
    warn_of_unread(design, root);
    return {std::move(design.pcb), warning_lines(design, source)};
  } catch (const specctra::ErrorAt& error) {
    source.fail(error.offset, error.what());
  }
}

}  // namespace wb
