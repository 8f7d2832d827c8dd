#include "copper/conditions.hpp"

#include <algorithm>

namespace wb {
namespace {

Truth truth_of(bool holds) { return holds ? Truth::yes : Truth::no; }

bool is_enclosed(const Shape& shape, const Shape& area) {
  return area.filled && polygon_contains(area.points, shape.points.front()) && gap(shape, rim_of(area)) > 0;
}

Truth lies_in(const Item& item, const RuleArea& area, bool wholly) {
  if ((item.layers & area.layers) == 0 || item.shape.points.empty()) return Truth::no;
  if (!bounds(item.shape).overlaps(bounds(area.shape)) || gap(item.shape, area.shape) > 0) return Truth::no;
  if (!wholly && !item.is_probe) return Truth::yes;
  if (is_enclosed(item.shape, area.shape)) return Truth::yes;
  return item.is_probe ? Truth::perhaps : Truth::no;
}

int part_of(const Pcb& pcb, const Item& item) {
  if (item.kind == ItemKind::pad) return pcb.pads[item.source].part;
  return item.kind == ItemKind::drawing ? pcb.drawings[item.source].part : no_part;
}

bool is_member(const Condition& condition, int index) {
  return index + 1 < std::ssize(condition.members) && condition.members[index + 1];
}

Truth test_one(const Pcb& pcb, const Condition& condition, const Item& item) {
  using Test = Condition::Test;
  if (condition.test == Test::net) return truth_of(is_member(condition, item.net));
  if (condition.test == Test::part) return truth_of(is_member(condition, part_of(pcb, item)));
  if (condition.test == Test::traits) return truth_of((traits_of(pcb, item) & condition.bits) != 0);
  if (condition.test == Test::layer) return truth_of((item.layers & condition.bits) != 0);
  Truth truth = Truth::no;
  for (const RuleArea& area : condition.areas)
    truth = std::max(truth, lies_in(item, area, condition.test == Test::enclosed));
  return truth;
}

Truth evaluate(const Pcb& pcb, const Condition& condition, const Item& a, const Item* b) {
  using Test = Condition::Test;
  const bool are_real = b != nullptr && !a.is_probe && !b->is_probe;
  Truth truth = condition.test == Test::all ? Truth::yes : Truth::no;
  switch (condition.test) {
    case Test::all:
      for (auto part = condition.parts.begin(); part != condition.parts.end() && truth != Truth::no; ++part)
        truth = std::min(truth, evaluate(pcb, *part, a, b));
      return truth;
    case Test::any:
      for (auto part = condition.parts.begin(); part != condition.parts.end() && truth != Truth::yes; ++part)
        truth = std::max(truth, evaluate(pcb, *part, a, b));
      return truth;
    case Test::negation:
      truth = evaluate(pcb, condition.parts.front(), a, b);
      return truth == Truth::perhaps ? truth : truth_of(truth == Truth::no);
    case Test::same_net:
      return truth_of(are_real && a.net == b->net);
    case Test::same_class:
      return truth_of(b != nullptr && pcb.class_of(a.net).name == pcb.class_of(b->net).name);
    case Test::same_layer:
      return truth_of(b != nullptr && (a.layers & b->layers) != 0);
    case Test::coupled:
      return truth_of(are_real && a.net != no_net && b->net != no_net && pcb.nets[a.net].partner == b->net);
    default:
      if (condition.of_b && b == nullptr) return Truth::no;
      return test_one(pcb, condition, condition.of_b ? *b : a);
  }
}

}  // namespace

Truth rule_matches(const Pcb& pcb, const CustomRule& rule, const Item& a, const Item* b, int layer) {
  if ((rule.layers & only_layer(layer)) == 0) return Truth::no;
  const Truth one_way = evaluate(pcb, rule.condition, a, b);
  if (b == nullptr || one_way == Truth::yes) return one_way;
  return std::max(one_way, evaluate(pcb, rule.condition, *b, &a));
}

unsigned traits_of(const Pcb& pcb, const Item& item) {
  switch (item.kind) {
    case ItemKind::pad: {
      const Pad& pad = pcb.pads[item.source];
      return trait::pad | (!pad.hole ? trait::surface : pad.is_plated ? trait::plated : trait::unplated);
    }
    case ItemKind::track:
      return trait::track;
    case ItemKind::via:
      return trait::plated | trait::through_via << static_cast<int>(pcb.via_types[item.via_type].kind);
    case ItemKind::drawing:
      return pcb.drawings[item.source].is_text ? trait::text : trait::graphic;
    case ItemKind::zone:
      return trait::zone;
    case ItemKind::edge:
      return trait::graphic | trait::edge;
    default:
      return 0;
  }
}

}  // namespace wb
