// Reads a footprint and all that it holds.
#include <algorithm>
#include <map>
#include <set>

#include "formats/kicad/board.hpp"
#include "formats/text/lines.hpp"

namespace wb::kicad {
namespace {

Variables fields_of(Item footprint) {
  Variables fields;
  for (const Item item : footprint) {
    if (item.keyword() != "property" && item.keyword() != "fp_text") continue;
    std::string name = text_of(item.word(0, "a name"));
    if (is_one_of(name, {"reference", "Reference"})) name = "REFERENCE";
    if (is_one_of(name, {"value", "Value"})) name = "VALUE";
    if (const std::optional<Item> value = find_text_word(item)) fields.emplace(name, text_of(*value));
  }
  return fields;
}

Part part_of(Item footprint, const Board& board) {
  Part part{.index = static_cast<int>(board.parts.size()),
            .library_id = text_of(footprint.word(0, "a name")),
            .id = id_of(footprint),
            .is_flipped = board.layers.of(footprint).copper == only_layer(board.layers.outer(1)),
            .fields = fields_of(footprint),
            .clearance = find_override(footprint, "clearance", board.version),
            .mask_margin = find_override(footprint, "solder_mask_margin", board.version),
            .join = find_join(footprint)};
  part.reference = part.fields["REFERENCE"];
  if (const std::optional<Item> at = footprint.find("at")) part.placement = Placement(*at);
  const std::optional<Item> attributes = footprint.find("attr");
  part.may_bridge_mask = attributes && attributes->has_word("allow_soldermask_bridges");
  return part;
}

using PadsByNumber = std::multimap<std::string, std::size_t, std::less<>>;

// Each group is the indices of pads that may be shorted.
std::vector<std::vector<std::size_t>> tie_groups(Item footprint, const PadsByNumber& pads, int version) {
  std::vector<std::vector<std::size_t>> groups;
  if (version <= since::net_tie_groups && find_text(footprint, "tags").starts_with("net tie")) {
    groups.emplace_back();
    for (const auto& [number, pad] : pads) groups.back().push_back(pad);
  }
  for (const Item list : footprint.all("net_tie_pad_groups")) {
    for (const Item word : list) {
      groups.emplace_back();
      const std::string numbers = text_of(word);
      for (std::string_view rest = numbers; !rest.empty();) {
        const std::string_view number = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(rest.size(), number.size() + 1));
        for (auto [pad, end] = pads.equal_range(trimmed(number)); pad != end; ++pad)
          groups.back().push_back(pad->second);
      }
    }
  }
  return groups;
}

void tie_nets(const std::vector<std::size_t>& group, std::size_t first_drawing, Pcb& pcb) {
  std::set<int> nets;
  for (const std::size_t pad : group) nets.insert(pcb.pads[pad].net);
  nets.erase(no_net);
  const auto tie = [&](std::vector<int>& tied, int own) {
    for (const int net : nets) {
      if (net != own && std::ranges::count(tied, net) == 0) tied.push_back(net);
    }
  };
  for (const std::size_t pad : group) tie(pcb.pads[pad].tied_nets, pcb.pads[pad].net);
  for (std::size_t i = first_drawing; i < pcb.drawings.size(); ++i) {
    if (!pcb.drawings[i].is_text) tie(pcb.drawings[i].tied_nets, no_net);
  }
}

}  // namespace

std::string id_of(Item item) { return find_text(item, item.find("uuid") ? "uuid" : "tstamp"); }

void read_footprint(Item footprint, Board& board) {
  if (const std::optional<Item> transform = footprint.find("transform"))
    transform->fail("footprints with (transform ...) are newer than KiCad 10, and cannot be placed");
  Part part = part_of(footprint, board);
  const std::size_t first_drawing = board.pcb.drawings.size();
  PadsByNumber pads;
  for (const Item item : footprint) {
    if (item.keyword() == "pad") {
      const std::size_t index = board.pcb.pads.size();
      read_pad(item, part, board);
      if (board.pcb.pads.size() > index) pads.emplace(text_of(item.word(0, "a number")), index);
    } else if (item.keyword() == "zone") {
      read_zone(item, board);
    } else if (!read_drawing(item, &part, board)) {
      refuse_unknown_item(item, board);
    }
  }
  for (const auto& group : tie_groups(footprint, pads, board.version))
    tie_nets(group, first_drawing, board.pcb);
  part.fields.clear();
  board.parts.push_back(std::move(part));
}

}  // namespace wb::kicad
