// Whether a custom rule's condition holds for one item or two.
#pragma once

#include "copper/item.hpp"

namespace wb {

// `perhaps` is for a probe, of which it is not known exactly where it lies.
enum class Truth { no, perhaps, yes };

// `b` is null for a rule on one item. With two, either may be the condition's A.
Truth rule_matches(const Pcb& pcb, const CustomRule& rule, const Item& a, const Item* b, int layer);

unsigned traits_of(const Pcb& pcb, const Item& item);

// Calls `visit` with the condition and each of its parts.
template <typename Visit>
void for_each_test(const Condition& condition, const Visit& visit) {
  visit(condition);
  for (const Condition& part : condition.parts) for_each_test(part, visit);
}

}  // namespace wb
