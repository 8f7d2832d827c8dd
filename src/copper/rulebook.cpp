#include "copper/rulebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "copper/conditions.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

Limit stricter(const Limit& first, const Limit& second) {
  return second.value > first.value ? second : first;
}

std::vector<int> group_nets(const Pcb& pcb) {
  std::vector<const Condition*> tests;
  for (const CustomRule& rule : pcb.custom_rules) {
    const auto bears_on_room = [](const Constraint& constraint) {
      return constraint.what <= Constrained::disallow;
    };
    if (std::ranges::none_of(rule.constraints, bears_on_room)) continue;
    for_each_test(rule.condition, [&](const Condition& test) {
      if (test.test == Condition::Test::net) tests.push_back(&test);
    });
  }
  std::map<std::pair<int, std::vector<bool>>, int> first_of;
  std::vector<int> groups;
  for (int net = 0; net < std::ssize(pcb.nets); ++net) {
    std::vector<bool> answers;
    answers.reserve(tests.size());
    for (const Condition* test : tests)
      answers.push_back(net + 1 < std::ssize(test->members) && test->members[net + 1]);
    groups.push_back(first_of.try_emplace({pcb.nets[net].net_class, std::move(answers)}, net).first->second);
  }
  return groups;
}

}  // namespace

std::string Limit::name() const {
  return rule.empty() ? fmt::format("the {}", what)
                      : fmt::format("the {} of rule '{}'", what, printable(rule));
}

Rulebook::Rulebook(const Pcb& pcb)
    : pcb_(pcb),
      board_layers_(pcb.layers.empty() ? 0 : all_layers >> (64 - pcb.layers.size())),
      net_groups_(group_nets(pcb)) {
  for (const CustomRule& rule : pcb.custom_rules) {
    for (const Constraint& constraint : rule.constraints) {
      if (constraint.what <= Constrained::hole_to_hole)
        ruled_reach_ = std::max(ruled_reach_, constraint.least.value_or(0));
      has_physical_rules_ |= constraint.what == Constrained::physical_clearance;
    }
  }
}

std::optional<Limit> Rulebook::clearance(const Item& first, const Item& second) const {
  // `other` is the one that decides what kind of limit holds.
  const auto rank = [](const Item& item) { return item.is_copper() ? 0 : item.is_hole ? 1 : 2; };
  const bool swapped = rank(first) > rank(second);
  const Item& item = swapped ? second : first;
  const Item& other = swapped ? first : second;
  LayerSet shared = item.layers & other.layers & board_layers_;
  if (rank(item) == 2 || shared == 0) return std::nullopt;
  // Without custom rules, only the masks tell the layers apart.
  if (pcb_.custom_rules.empty()) shared &= (shared & -shared) | std::bit_floor(board_layers_);
  std::optional<Limit> strictest;
  for (; shared != 0; shared &= shared - 1) {
    const std::optional<Limit> limit = clearance_on(item, other, std::countr_zero(shared));
    if (limit && (!strictest || limit->value > strictest->value)) strictest = limit;
  }
  return strictest;
}

std::optional<Limit> Rulebook::clearance_on(const Item& item, const Item& other, int layer) const {
  const bool same_net = item.net == other.net && !item.is_probe && !other.is_probe;
  if (other.kind == ItemKind::mask_opening && same_net) return std::nullopt;
  if (!other.is_copper() && !other.is_hole)
    return item.is_hole ? std::nullopt : from_area(item, other, layer);
  const bool is_one_thing =
      item.kind == other.kind && item.source == other.source && same_net && item.is_new == other.is_new;
  if (item.is_hole) {
    // Holes made by laser may be stacked, and no drill breaks on them.
    const bool is_lasered = ((traits_of(pcb_, item) | traits_of(pcb_, other)) & trait::micro_via) != 0;
    if (is_lasered || (is_one_thing && item.shape == other.shape)) return std::nullopt;
    return ruled(Constrained::hole_to_hole, item, &other, layer,
                 {pcb_.limits.hole_to_hole, "gap between holes"});
  }
  Limit physical{0, "physical clearance"};
  if (has_physical_rules_ && !other.is_hole && !is_one_thing)
    physical = ruled(Constrained::physical_clearance, item, &other, layer, physical);
  // Where a file gives no drills, two vias of a net stay apart so that their holes surely do.
  if (same_net && item.kind == ItemKind::via && other.kind == ItemKind::via && !is_one_thing &&
      !other.is_hole && pcb_.via_types[item.via_type].drill == 0 && item.layers == other.layers)
    return Limit{1, "gap between vias"};
  if (same_net || are_tied(item, other) || are_tied(other, item))
    return physical.value > 0 ? std::optional(physical) : std::nullopt;
  if (other.is_hole) return from_hole(item, other, layer);
  const Limit asked{std::max(asked_clearance(item, other), asked_clearance(other, item)),
                    "clearance asked for"};
  return stricter(stricter(between_nets(item, other, layer), between_masks(item, other, layer)),
                  stricter(physical, asked));
}

std::optional<Limit> Rulebook::from_area(const Item& item, const Item& area, int layer) const {
  if (area.kind == ItemKind::edge) return from_edge(item, area, layer);
  if (area.kind == ItemKind::mask_opening) {
    if (!item.is_wiring() || !item.is_new) return std::nullopt;
    const std::optional<Nanometres> margin = mask_margin(item, layer);
    return Limit{std::max(pcb_.limits.mask_to_copper, margin ? *margin + pcb_.limits.mask_web : 0),
                 "gap to an opening in the solder mask"};
  }
  const Keepout& keepout = pcb_.keepouts[area.source];
  const bool barred = (item.kind == ItemKind::track && keepout.bars_tracks) ||
                      (item.kind == ItemKind::via && keepout.bars_vias) ||
                      (item.kind == ItemKind::zone && keepout.bars_pours);
  if (!barred) return std::nullopt;
  return Limit{pcb_.conventions.areas_need_class_clearance ? pcb_.class_of(item.net).clearance : 0};
}

Limit Rulebook::from_edge(const Item& item, const Item& edge, int layer) const {
  if (pcb_.conventions.areas_need_class_clearance)
    return {std::max(pcb_.edge_clearance, pcb_.class_of(item.net).clearance)};
  return ruled(Constrained::edge_clearance, item, &edge, layer, {pcb_.edge_clearance, "edge clearance"});
}

Limit Rulebook::from_hole(const Item& item, const Item& hole, int layer) const {
  Limit limit{pcb_.limits.hole_clearance, "hole clearance"};
  const std::optional<Nanometres> own = std::max(own_clearance(item), own_clearance(hole));
  limit = own ? stricter(limit, {*own, "pad's own clearance"})
              : ruled(Constrained::hole_clearance, item, &hole, layer, limit);
  if (hole.kind != ItemKind::pad || pcb_.pads[hole.source].is_plated) return limit;
  limit = stricter(limit, between_masks(item, hole, layer));
  // A bare slot is milled like the outline.
  if (hole.shape.points.size() > 1) limit = stricter(limit, from_edge(item, hole, layer));
  return limit;
}

Limit Rulebook::between_nets(const Item& item, const Item& other, int layer) const {
  const Nanometres floor = pcb_.limits.clearance;
  Limit of_zones;
  for (const Item* zone : {&item, &other}) {
    if (zone->kind == ItemKind::zone)
      of_zones = stricter(of_zones, {pcb_.zones[zone->source].clearance, "zone's clearance"});
  }
  if (const std::optional<Nanometres> own = std::max(own_clearance(item), own_clearance(other)))
    return stricter({std::max(*own, floor), "pad's own clearance"}, of_zones);

  const NetClass& rules = pcb_.class_of(item.net);
  Nanometres of_classes = std::max(rules.clearance, pcb_.class_of(other.net).clearance);
  if (item.kind == ItemKind::pad && other.kind == ItemKind::pad)
    of_classes = std::min(of_classes, pcb_.pad_clearance.value_or(of_classes));
  const bool coupled = !item.is_probe && !other.is_probe && item.net != no_net && other.net != no_net &&
                       pcb_.nets[item.net].partner == other.net;
  if (coupled && rules.pair_gap > 0) of_classes = std::min(of_classes, rules.pair_gap);
  return stricter(ruled(Constrained::clearance, item, &other, layer, {std::max(of_classes, floor)}),
                  of_zones);
}

// Zones are filled with no regard for the mask.
Limit Rulebook::between_masks(const Item& item, const Item& other, int layer) const {
  Limit limit{0, "gap that the solder mask needs"};
  if (item.kind == ItemKind::zone || other.kind == ItemKind::zone || (!item.is_new && !other.is_new))
    return limit;
  const std::optional<Nanometres> first = mask_margin(item, layer);
  const std::optional<Nanometres> second = mask_margin(other, layer);
  if (first || second) limit.value = *std::max(first, second) + pcb_.limits.mask_to_copper;
  if (first && second) limit.value = std::max(limit.value, *first + *second + pcb_.limits.mask_web);
  return limit;
}

// New copper may touch the bridge of a net tie, but keeps away from the pads of its other nets.
bool Rulebook::are_tied(const Item& item, const Item& other) const {
  if (item.is_probe || item.kind == ItemKind::zone) return false;
  if (other.kind == ItemKind::drawing)
    return std::ranges::count(pcb_.drawings[other.source].tied_nets, item.net) > 0;
  return other.kind == ItemKind::pad && !item.is_new &&
         std::ranges::count(pcb_.pads[other.source].tied_nets, item.net) > 0;
}

// The CAD tool does not know of it, so it binds only new wiring.
Nanometres Rulebook::asked_clearance(const Item& item, const Item& other) const {
  const bool binds =
      (item.is_new || other.is_new) && item.kind != ItemKind::zone && other.kind != ItemKind::zone;
  return binds ? pcb_.class_of(item.net).asked_clearance : 0;
}

std::optional<Nanometres> Rulebook::own_clearance(const Item& item) const {
  return item.kind == ItemKind::pad ? pcb_.pads[item.source].clearance : std::nullopt;
}

std::optional<Nanometres> Rulebook::mask_margin(const Item& item, int layer) const {
  if (layer != 0 && layer + 1 != std::ssize(pcb_.layers)) return std::nullopt;
  const std::size_t side = layer == 0 ? 0 : 1;
  if (item.kind == ItemKind::pad) return pcb_.pads[item.source].mask[side];
  return item.kind == ItemKind::via ? pcb_.via_types[item.via_type].mask[side] : std::nullopt;
}

Nanometres Rulebook::reach(const Item& item) const {
  const BoardLimits& limits = pcb_.limits;
  Nanometres reach = std::max({ruled_reach_, limits.clearance, own_clearance(item).value_or(0)});
  if (item.is_copper())
    reach = std::max({reach, pcb_.class_of(item.net).clearance, pcb_.class_of(item.net).asked_clearance});
  if (item.is_hole) reach = std::max({reach, limits.hole_clearance, limits.hole_to_hole});
  if (item.kind == ItemKind::edge || (item.is_hole && item.shape.points.size() > 1))
    reach = std::max(reach, pcb_.edge_clearance);
  if (item.kind == ItemKind::zone) reach = std::max(reach, pcb_.zones[item.source].clearance);
  const auto margin =
      std::max(mask_margin(item, 0), mask_margin(item, static_cast<int>(pcb_.layers.size()) - 1));
  if (margin || item.kind == ItemKind::mask_opening)
    reach = std::max(reach, margin.value_or(0) + std::max(limits.mask_to_copper, limits.mask_web));
  return reach;
}

Limit Rulebook::ruled(Constrained what, const Item& item, const Item* other, int layer,
                      Limit otherwise) const {
  Limit in_doubt{0, otherwise.what};
  for (std::size_t place = pcb_.custom_rules.size(); place-- > 0;) {
    const auto* const rule = &pcb_.custom_rules[place];
    const auto constraint = std::ranges::find(rule->constraints, what, &Constraint::what);
    if (constraint == rule->constraints.end() || !constraint->least) continue;
    const Truth truth = rule_matches(pcb_, *rule, item, other, layer);
    if (truth == Truth::no) continue;
    // What is ignored is no fault, but no reason to crowd other copper either.
    const Nanometres value =
        rule->is_ignored ? std::min(*constraint->least, otherwise.value) : *constraint->least;
    const Limit limit{std::max<Nanometres>(value, 0), otherwise.what, rule->name};
    if (truth == Truth::yes) return stricter(limit, in_doubt);
    in_doubt = stricter(in_doubt, limit);
  }
  return stricter(otherwise, in_doubt);
}

}  // namespace wb
