#include "formats/steering/keys.hpp"

#include <fmt/core.h>

#include <array>

namespace wb {
namespace {

// A list of names, or one by itself.
WrittenNames read_names(const BoardKeys::Key& key) {
  WrittenNames names;
  if (!key) return names;
  const auto add = [&](yaml::Node node) {
    const yaml::Field field{key->name, key->key, node};
    const std::string text = yaml::text_of(field);
    if (text.empty()) field.fail(fmt::format("'{}' lacks a name here", key->name));
    names.push_back({text, node.source().problem_at(node.offset(), fmt::format("'{}'", key->name))});
  };
  if (key->value.kind() != yaml::Kind::list) {
    add(key->value);
  } else {
    for (const yaml::Node node : key->value) add(node);
  }
  return names;
}

WrittenNames read_some_names(const BoardKeys::Key& key) {
  WrittenNames names = read_names(key);
  if (key && names.empty())
    key->fail(fmt::format("'{}' is empty; name at least one, or \"*\" for all", key->name));
  return names;
}

std::optional<Nanometres> read_millimetres(const BoardKeys::Key& key, double least) {
  if (!key) return std::nullopt;
  const double value = yaml::amount_of(*key);
  if (value < least || value > longest_steering_length)
    key->fail(fmt::format("{} must be from {} to {} mm", key->name, least, longest_steering_length));
  return from_millimetres(value);
}

NetRule read_net_rule(yaml::Node node) {
  constexpr double finest_width = 0.001;
  const auto [nets, width, min_width, clearance, layers, pair_gap, max_uncoupled, max_skew, min_length,
              max_length] = yaml::fields_of(node, "a rule",
                                            {"nets", "width", "min_width", "clearance", "layers", "pair_gap",
                                             "max_uncoupled", "max_skew", "min_length", "max_length"});
  if (!nets) node.fail("'nets' is missing; it names the nets that the rule is for, such as [GND] or [\"*\"]");
  NetRule rule{.nets = read_some_names(nets),
               .width = read_millimetres(width, finest_width),
               .min_width = read_millimetres(min_width, finest_width),
               .clearance = read_millimetres(clearance, 0),
               .layers = read_some_names(layers),
               .pair_gap = read_millimetres(pair_gap, finest_width),
               .max_uncoupled = read_millimetres(max_uncoupled, 0),
               .max_skew = read_millimetres(max_skew, 0),
               .min_length = read_millimetres(min_length, 0),
               .max_length = read_millimetres(max_length, 0)};
  if (min_length && rule.max_length && rule.min_length > rule.max_length)
    min_length->fail("min_length is more than max_length");
  if (min_width && rule.width && rule.min_width > rule.width) min_width->fail("min_width is more than width");
  return rule;
}

void read_route(const yaml::Field& route, SteeringRequest& request) {
  constexpr std::array<std::string_view, 4> truths{"false", "true", "no", "yes"};
  const auto [only, skip, rip, narrow] =
      yaml::fields_of(route.value, "'route'", {"only", "skip", "rip", "narrow"});
  request.only = read_some_names(only);
  request.skip = read_names(skip);
  if (rip) request.rip = rip_names[yaml::keyword_of(*rip, rip_names)];
  if (narrow) request.may_narrow = yaml::keyword_of(*narrow, truths) % 2 == 1;
}

}  // namespace

SteeringRequest read_steering(const BoardKeys& keys) {
  SteeringRequest request;
  if (keys.route) read_route(*keys.route, request);
  if (keys.costs) {
    const auto [via] = yaml::fields_of(keys.costs->value, "a circuit board's 'costs'", {"via"});
    request.via_cost = read_millimetres(via, 0);
  }
  if (keys.stitch && yaml::amount_of(*keys.stitch) > 0)
    request.stitch = read_millimetres(keys.stitch, finest_stitch);
  if (const auto rules = yaml::list_of(keys.rules, "[{nets: [GND], width: 0.5}]")) {
    for (const yaml::Node rule : *rules) request.rules.push_back(read_net_rule(rule));
  }
  return request;
}

}  // namespace wb
