#include "formats/kicad/conditions.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "formats/text/lines.hpp"
#include "formats/text/source_text.hpp"

namespace wb::kicad {
namespace {

using Test = Condition::Test;
using Form = Expression::Kind;
using NamedTraits = std::pair<std::string_view, unsigned>;

constexpr unsigned any_item =
    trait::pad | trait::track | trait::via | trait::zone | trait::graphic | trait::text;
constexpr unsigned drilled = trait::plated | trait::unplated;

constexpr std::array<NamedTraits, 6> item_types{{{"Pad", trait::pad},
                                                 {"Track", trait::track},
                                                 {"Via", trait::via},
                                                 {"Zone", trait::zone},
                                                 {"Graphic", trait::graphic},
                                                 {"Text", trait::text}}};
constexpr std::array<NamedTraits, 5> via_types{{{"Through", trait::through_via},
                                                {"Blind/buried", trait::blind_via | trait::buried_via},
                                                {"Blind", trait::blind_via},
                                                {"Buried", trait::buried_via},
                                                {"Micro", trait::micro_via}}};
constexpr std::array<NamedTraits, 3> pad_types{
    {{"Through-hole", trait::plated}, {"SMD", trait::surface}, {"NPTH, mechanical", trait::unplated}}};
constexpr std::array<NamedTraits, 5> trait_functions{
    {{"isplated", trait::plated},
     {"ismicrovia", trait::micro_via},
     {"isblindvia", trait::blind_via},
     {"isburiedvia", trait::buried_via},
     {"isblindburiedvia", trait::blind_via | trait::buried_via}}};

Condition all_of(std::vector<Condition> parts) { return {.test = Test::all, .parts = std::move(parts)}; }
Condition any_of(std::vector<Condition> parts) { return {.test = Test::any, .parts = std::move(parts)}; }
Condition negated(Condition part) { return {.test = Test::negation, .parts = {std::move(part)}}; }
Condition has_traits(bool of_b, unsigned bits) { return {.test = Test::traits, .of_b = of_b, .bits = bits}; }

bool never_holds(const Condition& condition) {
  if (condition.test == Test::all) return std::ranges::any_of(condition.parts, never_holds);
  if (condition.test == Test::any) return std::ranges::all_of(condition.parts, never_holds);
  if (condition.test == Test::net || condition.test == Test::part)
    return std::ranges::count(condition.members, true) == 0;
  return (condition.test == Test::intersects || condition.test == Test::enclosed) && condition.areas.empty();
}

[[noreturn]] void give_up(const Expression& expression) {
  if (expression.kind == Form::call) throw Unsupported("the function " + quoted_text(expression.written));
  if (expression.kind == Form::property) throw Unsupported("this test of " + quoted_text(expression.written));
  for (const Expression& operand : expression.operands) {
    if (operand.kind == Form::call || operand.kind == Form::property) give_up(operand);
  }
  throw Unsupported("its arithmetic");
}

class Resolver {
 public:
  explicit Resolver(const Board& board) : board_(board), pcb_(board.pcb) {}

  Condition condition(const Expression& expression) const {
    switch (expression.kind) {
      case Form::both:
        return conjunction(expression);
      case Form::either: {
        std::vector<Condition> parts;
        parts.reserve(expression.operands.size());
        for (const Expression& operand : expression.operands) parts.push_back(condition(operand));
        return any_of(std::move(parts));
      }
      case Form::negation:
        return negated(condition(expression.operands.front()));
      case Form::equal:
      case Form::unequal:
        return comparison(expression);
      case Form::call:
        return call(expression);
      default:
        give_up(expression);
    }
  }

 private:
  Condition conjunction(const Expression& expression) const {
    Condition all;
    std::optional<std::string> unsupported;
    for (const Expression& operand : expression.operands) {
      try {
        all.parts.push_back(condition(operand));
      } catch (const Unsupported& cause) {
        if (!unsupported) unsupported = cause.what();
      }
    }
    if (unsupported && !never_holds(all)) throw Unsupported(*unsupported);
    return all;
  }

  static bool is_of_b(const Expression& reference) {
    if (reference.object != "a" && reference.object != "b") give_up(reference);
    return reference.object == "b";
  }

  // A property that an item lacks is neither equal nor unequal to anything.
  Condition comparison(const Expression& expression) const {
    const bool is_equal = expression.kind == Form::equal;
    const bool is_turned = expression.operands[0].kind == Form::text;
    const Expression& property = expression.operands[is_turned ? 1 : 0];
    const Expression& value = expression.operands[is_turned ? 0 : 1];
    if (property.kind != Form::property) give_up(expression);
    const bool of_b = is_of_b(property);
    const bool is_mutual =
        value.kind == Form::property && value.name == property.name && is_of_b(value) != of_b;
    if (!is_mutual && value.kind != Form::text) give_up(expression);
    auto [has_it, matches] = is_mutual ? mutual_test(property) : value_test(property, of_b, value.name);
    return all_of({std::move(has_it), is_equal ? std::move(matches) : negated(std::move(matches))});
  }

  struct PropertyTest {
    Condition has_it;
    Condition matches;
  };

  static PropertyTest mutual_test(const Expression& property) {
    const auto both_are = [](unsigned bits) {
      return all_of({has_traits(false, bits), has_traits(true, bits)});
    };
    if (property.name == "net" || property.name == "netname")
      return {both_are(any_item & ~trait::text), {Test::same_net}};
    if (property.name == "netclass") return {both_are(any_item & ~trait::text), {Test::same_class}};
    if (property.name == "layer") return {both_are(any_item & ~trait::via), {Test::same_layer}};
    if (property.name != "type") give_up(property);
    Condition same_type{Test::any};
    for (const auto& [name, bits] : item_types) same_type.parts.push_back(both_are(bits));
    return {both_are(any_item), same_type};
  }

  PropertyTest value_test(const Expression& property, bool of_b, const std::string& value) const {
    const auto kind_test = [&](unsigned owners, const auto& kinds) {
      unsigned bits = 0;
      for (const auto& [name, kind] : kinds) bits |= fits_in_any_case(name, value) ? kind : 0;
      return PropertyTest{has_traits(of_b, owners), has_traits(of_b, bits)};
    };
    const std::string& name = property.name;
    if (name == "type") return kind_test(any_item, item_types);
    if (name == "via_type") return kind_test(trait::via, via_types);
    if (name == "pad_type" && !is_keyword(value, "edge connector")) return kind_test(trait::pad, pad_types);
    if (name == "layer") return {has_traits(of_b, any_item & ~trait::via), own_layer_test(of_b, value)};
    if (name == "parent.reference") {
      return {part_test(of_b, [](const Part&) { return true; }),
              part_test(of_b, [&](const Part& part) { return fits_in_any_case(part.reference, value); })};
    }
    const Condition has_net = has_traits(of_b, any_item & ~trait::text);
    if (name == "netname")
      return {has_net, net_test(of_b, [&](int net) {
                return fits_in_any_case(net == no_net ? "" : pcb_.nets[net].name, value);
              })};
    if (name != "netclass") give_up(property);
    return {has_net, class_test(of_b, [&](const EffectiveClass& values) {
              const auto fits = [&](const std::string& member) { return fits_in_any_case(member, value); };
              return std::ranges::any_of(values.names, fits) || fits(values.name());
            })};
  }

  Condition layer_test(bool of_b, const std::string& pattern) const {
    Condition test = any_of({{.test = Test::layer, .of_b = of_b, .bits = board_.layers.matching(pattern)}});
    if (fits_wildcard("Edge.Cuts", pattern)) test.parts.push_back(has_traits(of_b, trait::edge));
    return test;
  }

  // A drilled pad counts as being on the top layer.
  Condition own_layer_test(bool of_b, const std::string& pattern) const {
    if ((board_.layers.matching(pattern) & only_layer(0)) != 0) return layer_test(of_b, pattern);
    return all_of({layer_test(of_b, pattern), negated(has_traits(of_b, drilled))});
  }

  Condition net_test(bool of_b, const std::function<bool(int net)>& holds) const {
    Condition test{Test::net, of_b};
    for (int net = no_net; net < std::ssize(pcb_.nets); ++net) test.members.push_back(holds(net));
    return test;
  }

  Condition class_test(bool of_b, const std::function<bool(const EffectiveClass&)>& holds) const {
    return net_test(
        of_b, [&](int net) { return holds(board_.classes[net == no_net ? 0 : pcb_.nets[net].net_class]); });
  }

  Condition part_test(bool of_b, const std::function<bool(const Part&)>& holds) const {
    Condition test{.test = Test::part, .of_b = of_b, .members = {false}};
    for (const Part& part : board_.parts) test.members.push_back(holds(part));
    return test;
  }

  Condition call(const Expression& expression) const {
    const std::string& name = expression.name;
    if (name == "iscoupleddiffpair") return {Test::coupled};
    const bool of_b = is_of_b(expression);
    for (const auto& [function, bits] : trait_functions) {
      if (name == function) return has_traits(of_b, bits);
    }
    if (expression.operands.size() != 1 || expression.operands[0].kind != Form::text) give_up(expression);
    const std::string& value = expression.operands[0].name;
    if (name == "existsonlayer") return layer_test(of_b, value);
    if (name == "indiffpair") return net_test(of_b, [&](int net) { return is_in_pair(net, value); });
    if (name == "hasnetclass")
      return class_test(of_b, [&](const EffectiveClass& values) {
        return std::ranges::any_of(values.names,
                                   [&](const std::string& member) { return fits_wildcard(member, value); });
      });
    if (name == "hasexactnetclass")
      return class_test(of_b, [&](const EffectiveClass& values) { return values.name() == value; });
    // These name the other item, or a class of components.
    if (value == "A" || value == "B" || value.starts_with("${")) give_up(expression);
    if (name == "memberoffootprint")
      return part_test(of_b, [&](const Part& part) { return is_named(part, value); });
    if (name == "intersectsarea" || name == "insidearea") return area_test(Test::intersects, of_b, value);
    if (name == "enclosedbyarea") return area_test(Test::enclosed, of_b, value);
    std::string_view side = name;
    if ((!take_prefix(side, "intersects") && !take_prefix(side, "inside")) ||
        !is_one_of(side, {"courtyard", "frontcourtyard", "backcourtyard"})) {
      give_up(expression);
    }
    return courtyard_test(of_b, value, {side != "backcourtyard", side != "frontcourtyard"});
  }

  bool is_in_pair(int net, const std::string& pattern) const {
    if (net == no_net || pcb_.nets[net].partner == no_net) return false;
    const std::string_view base = pair_base_name(pcb_.nets[net].name);
    return fits_wildcard(base, pattern) ||
           (base.ends_with('_') && fits_wildcard(base.substr(0, base.size() - 1), pattern));
  }

  static bool is_named(const Part& part, const std::string& pattern) {
    return fits_wildcard(part.reference, pattern) || (!part.id.empty() && part.id == pattern) ||
           (pattern.find(':') != std::string::npos && fits_wildcard(part.library_id, pattern));
  }

  Condition area_test(Test test, bool of_b, const std::string& pattern) const {
    Condition condition{test, of_b};
    for (const NamedArea& area : board_.areas) {
      if (fits_wildcard(area.name, pattern) || (!area.id.empty() && area.id == pattern))
        condition.areas.push_back(area.area);
    }
    return condition;
  }

  // KiCad tests a courtyard against copper on any layer. The front of a flipped part is at the bottom.
  Condition courtyard_test(bool of_b, const std::string& pattern, std::array<bool, 2> sides) const {
    constexpr Nanometres chaining_reach_of_courtyards = 20'000;
    Condition condition{Test::intersects, of_b};
    for (const Part& part : board_.parts) {
      for (const int side : {0, 1}) {
        if (!sides[part.is_flipped ? 1 - side : side] || !is_named(part, pattern)) continue;
        for (Line& ring : join_into_rings(part.courtyard[side], chaining_reach_of_courtyards).closed)
          condition.areas.push_back({{std::move(ring), 0, true}});
      }
    }
    return condition;
  }

  const Board& board_;
  const Pcb& pcb_;
};

}  // namespace

Condition resolve(const Expression& expression, const Board& board) {
  return Resolver(board).condition(expression);
}

}  // namespace wb::kicad
