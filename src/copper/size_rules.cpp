// The rulebook's answers about one item: how wide a track, how large a via, and where neither may be.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "copper/conditions.hpp"
#include "copper/rulebook.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

std::optional<std::string> size_objection(Nanometres size, const SizeRange& range) {
  constexpr Nanometres rounding = 1;  // Shapes hold half a size, rounded up.
  const bool too_small = size < range.least.value;
  if (!too_small && (!range.most || size <= range.most->value + rounding)) return std::nullopt;
  const Limit& limit = too_small ? range.least : *range.most;
  return fmt::format("measures {:.4f} mm, where {} is at {} {:.4f} mm", static_cast<double>(size) / 1e6,
                     limit.name(), too_small ? "least" : "most", static_cast<double>(limit.value) / 1e6);
}

}  // namespace

SizeRange Rulebook::width(const Item& track) const {
  const NetClass& rules = pcb_.class_of(track.net);
  SizeRange range = ruled_size(Constrained::track_width, track,
                               {{pcb_.limits.track_width.value_or(rules.width), "width"}, rules.width});
  if (!track.is_new) return range;
  const Nanometres most = range.most ? range.most->value : std::numeric_limits<Nanometres>::max();
  if (rules.asked_min_width && *rules.asked_min_width > range.least.value)
    range.least = {std::min(*rules.asked_min_width, most), "width asked for"};
  range.usual = std::max(std::min(rules.asked_width.value_or(range.usual), most), range.least.value);
  return range;
}

// Each of the three values comes from the last rule that sets it.
SizeRange Rulebook::ruled_size(Constrained what, const Item& item, SizeRange range) const {
  for (const CustomRule& rule : pcb_.custom_rules) {
    const auto constraint = std::ranges::find(rule.constraints, what, &Constraint::what);
    const LayerSet layers = rule.layers & item.layers;
    if (constraint == rule.constraints.end() || layers == 0) continue;
    const Truth truth = rule_matches(pcb_, rule, item, nullptr, std::countr_zero(layers));
    if (truth == Truth::no) continue;
    const bool is_sure = truth == Truth::yes;
    if (is_sure) range.usual = constraint->best.value_or(range.usual);
    if (rule.is_ignored) continue;
    if (constraint->least && (is_sure || *constraint->least > range.least.value))
      range.least = {*constraint->least, range.least.what, rule.name};
    if (constraint->most && (is_sure || !range.most || *constraint->most < range.most->value))
      range.most = {*constraint->most, range.least.what, rule.name};
  }
  if (range.most) range.usual = std::min(range.usual, range.most->value);
  range.usual = std::max(range.usual, range.least.value);
  return range;
}

std::optional<std::string> Rulebook::barring_rule(const Item& item) const {
  for (std::size_t place = pcb_.custom_rules.size(); place-- > 0;) {
    const auto* const rule = &pcb_.custom_rules[place];
    const auto bars = [&](const Constraint& constraint) {
      return constraint.what == Constrained::disallow && (constraint.barred & traits_of(pcb_, item)) != 0;
    };
    const LayerSet layers = rule->layers & item.layers;
    if (layers == 0 || std::ranges::none_of(rule->constraints, bars)) continue;
    const Truth truth = rule_matches(pcb_, *rule, item, nullptr, std::countr_zero(layers));
    if (rule->is_ignored && truth == Truth::yes) break;
    if (!rule->is_ignored && truth != Truth::no)
      return fmt::format("is barred by rule '{}'", printable(rule->name));
  }
  return std::nullopt;
}

std::optional<std::string> Rulebook::objection(const Item& wiring) const {
  const Nanometres size = 2 * wiring.shape.radius;
  if (wiring.is_hole)
    return size_objection(size, ruled_size(Constrained::hole_size, wiring, {{pcb_.limits.drill, "drill"}}));
  if (std::optional<std::string> barred = barring_rule(wiring)) return barred;
  if (wiring.kind == ItemKind::track) return size_objection(size, width(wiring));
  const bool is_micro = pcb_.via_types[wiring.via_type].kind == ViaKind::micro;
  const Limit least{is_micro ? 0 : pcb_.limits.via_diameter, "via diameter"};
  return size_objection(size, ruled_size(Constrained::via_diameter, wiring, {least}));
}

}  // namespace wb
