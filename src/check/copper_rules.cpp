#include "check/copper_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"

namespace wb {
namespace {

using Item = CopperRules::Item;
using Kind = CopperRules::Kind;

// Exporters round coordinates and draw curves as slightly larger polygons, so that what their own check
// passes can miss a rule by a few micrometres here. New copper gets no such allowance.
constexpr double export_error = 5000;

bool falls_short(const Item& item, double actual, Nanometres rule) {
  return actual < static_cast<double>(rule) - (item.is_new ? distance_noise : export_error);
}

std::string millimetres(double length) { return fmt::format("{:.4f}", length / 1e6); }

std::string point_text(Point point) {
  return fmt::format("({:.3f}, {:.3f})", static_cast<double>(point.x) / 1e6,
                     static_cast<double>(point.y) / 1e6);
}

std::string too_close(double gap, Nanometres rule, const std::string& other) {
  if (gap <= 0) return "touches " + other;
  return fmt::format("is {} mm from {}, where the clearance is {} mm", millimetres(gap), other,
                     millimetres(rule));
}

std::vector<Shape> outline_edges(const Pcb& pcb) {
  std::vector<Shape> edges;
  for (const std::vector<Point>& ring : pcb.outline) {
    for (std::size_t i = 0; i < ring.size(); ++i) edges.push_back({{ring[i], ring[(i + 1) % ring.size()]}});
  }
  return edges;
}

BoxTree index_of(const std::vector<Shape>& shapes) {
  std::vector<Box> boxes(shapes.size());
  std::transform(shapes.begin(), shapes.end(), boxes.begin(), bounds);
  return BoxTree(boxes);
}

}  // namespace

CopperRules::CopperRules(const Pcb& pcb, const std::vector<Copper>& added)
    : pcb_(pcb), added_(added), edges_(outline_edges(pcb)), edge_index_(index_of(edges_)) {
  for (int i = 0; i < std::ssize(pcb.keepouts); ++i) {
    items_.push_back({Kind::keepout, no_net, false, i, {pcb.keepouts[i].area}});
  }
  for (int i = 0; i < std::ssize(pcb.pads); ++i) {
    items_.push_back({Kind::pad, pcb.pads[i].net, false, i, pcb.pads[i].shapes});
  }
  add_copper(pcb.loose_wiring, no_net, false);
  for (int net = 0; net < std::ssize(pcb.nets); ++net) add_copper(pcb.nets[net].wiring, net, false);
  for (int net = 0; net < std::ssize(added); ++net) add_copper(added[net], net, true);
  index_items();
}

void CopperRules::add_copper(const Copper& copper, int net, bool is_new) {
  for (int i = 0; i < std::ssize(copper.tracks); ++i) {
    items_.push_back({Kind::track, net, is_new, i, shapes_of(pcb_, {{copper.tracks[i]}, {}})});
  }
  for (int i = 0; i < std::ssize(copper.vias); ++i) {
    items_.push_back({Kind::via, net, is_new, i, shapes_of(pcb_, {{}, {copper.vias[i]}})});
  }
}

void CopperRules::index_items() {
  pieces_.resize(pcb_.layers.size());
  std::vector<std::vector<Box>> boxes(pcb_.layers.size());
  for (int item = 0; item < std::ssize(items_); ++item) {
    const Nanometres clearance = pcb_.class_of(items_[item].net).clearance;
    for (int i = 0; i < std::ssize(items_[item].shapes); ++i) {
      const auto& [layer, shape] = items_[item].shapes[i];
      pieces_.at(layer).push_back({item, i});
      boxes[layer].push_back(bounds(shape).grown(clearance));
    }
  }
  for (const std::vector<Box>& on_layer : boxes) piece_index_.emplace_back(on_layer);
}

std::optional<std::string> CopperRules::fault_of(int item) const {
  const Item& subject = items_[item];
  if (subject.kind == Kind::keepout || subject.shapes.empty()) return std::nullopt;
  std::optional<std::string> fault = class_fault(subject);
  if (!fault) fault = clearance_fault(item);
  if (!fault) fault = outline_fault(subject);
  if (!fault) return std::nullopt;
  return (subject.is_new ? describe(subject) : describe_with_net(subject)) + " " + *fault;
}

std::optional<std::string> CopperRules::class_fault(const Item& item) const {
  const NetClass& rules = pcb_.class_of(item.net);
  if (item.kind == Kind::via && item.is_new) {
    const int type = copper_of(item).vias[item.index].type;
    if (type != rules.via)
      return fmt::format("is a '{}', which is not its net's via", printable(pcb_.via_types[type].name));
  }
  if (item.kind != Kind::track) return std::nullopt;
  const Track& track = copper_of(item).tracks[item.index];
  if (falls_short(item, static_cast<double>(track.width), rules.width)) {
    return fmt::format("is {} mm wide, where the rule is {} mm", millimetres(track.width),
                       millimetres(rules.width));
  }
  const bool layer_allowed = pcb_.layers[track.layer].carries_wires && (rules.layers >> track.layer & 1) != 0;
  if (item.is_new && !layer_allowed) return "is on a layer that its net may not use";
  return std::nullopt;
}

std::optional<std::string> CopperRules::outline_fault(const Item& item) const {
  if (item.kind == Kind::pad && item.net == no_net) return std::nullopt;  // Such as a mounting tab.
  const Nanometres rule = std::max(pcb_.edge_clearance, pcb_.class_of(item.net).clearance);
  for (const LayerShape& piece : item.shapes) {
    for (const int edge : edge_index_.overlapping(bounds(piece.shape).grown(rule))) {
      const double gap = exact_gap(piece.shape, edges_[edge], rule);
      if (falls_short(item, gap, rule)) return too_close(gap, rule, "the board's edge");
    }
  }
  // It crosses no edge, so one point tells which side it is on.
  const auto covers = [&](const auto& ring) {
    return ring_covers(ring, item.shapes.front().shape.points.front());
  };
  if (std::count_if(pcb_.outline.begin(), pcb_.outline.end(), covers) % 2 == 0) return "is outside the board";
  return std::nullopt;
}

std::optional<std::string> CopperRules::clearance_fault(int index) const {
  const Item& item = items_[index];
  for (const auto& [layer, shape] : item.shapes) {
    for (const int near :
         piece_index_[layer].overlapping(bounds(shape).grown(pcb_.class_of(item.net).clearance))) {
      const Piece& piece = pieces_[layer][near];
      if (piece.item >= index) break;
      const Item& other = items_[piece.item];
      const std::optional<Nanometres> rule = clearance_between(item, other);
      if (!rule) continue;
      const double gap = exact_gap(shape, other.shapes[piece.shape].shape, *rule);
      const bool shorted = gap <= 0 && other.kind != Kind::keepout;
      if (shorted || falls_short(item, gap, *rule)) return too_close(gap, *rule, describe_with_net(other));
    }
  }
  return std::nullopt;
}

// None where the two may touch.
std::optional<Nanometres> CopperRules::clearance_between(const Item& item, const Item& other) const {
  const Nanometres own = pcb_.class_of(item.net).clearance;
  if (other.kind == Kind::keepout) {
    const Keepout& keepout = pcb_.keepouts[other.index];
    const bool barred =
        item.kind == Kind::track ? keepout.bars_tracks : item.kind == Kind::via && keepout.bars_vias;
    return barred ? std::optional(own) : std::nullopt;
  }
  if (other.removed || other.net == item.net) return std::nullopt;
  const Nanometres larger = std::max(own, pcb_.class_of(other.net).clearance);
  const bool two_pads = item.kind == Kind::pad && other.kind == Kind::pad;
  return two_pads ? std::min(larger, pcb_.pad_clearance.value_or(larger)) : larger;
}

const Copper& CopperRules::copper_of(const Item& item) const {
  if (item.is_new) return added_[item.net];
  return item.net == no_net ? pcb_.loose_wiring : pcb_.nets[item.net].wiring;
}

std::string CopperRules::describe(const Item& item) const {
  if (item.kind == Kind::pad) return "pad " + printable(pcb_.pads[item.index].name);
  if (item.kind == Kind::via) return "the via at " + point_text(copper_of(item).vias[item.index].at);
  const auto& [layer, shape] = item.shapes.front();
  return fmt::format("the {} {} on {}", item.kind == Kind::track ? "track from" : "keep-out at",
                     point_text(shape.points.front()), printable(pcb_.layers[layer].name));
}

std::string CopperRules::describe_with_net(const Item& item) const {
  if (item.net == no_net) return describe(item);
  return fmt::format("{} of net '{}'", describe(item), printable(pcb_.nets[item.net].name));
}

}  // namespace wb
