// What the user asks of a circuit board's routing, in a YAML board or on the command line.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/copper.hpp"
#include "model/error.hpp"

namespace wb {

inline constexpr std::array<std::string_view, 3> rip_names{"none", "conflicts", "all"};
inline constexpr double longest_steering_length = 1000;  // In mm.
inline constexpr double finest_stitch = 0.5;

// As the command line gives them. Each that is set takes the place of its key. Lengths are in mm.
struct SteeringOptions {
  std::vector<std::string> only_nets;
  std::vector<std::string> skip_nets;
  std::optional<std::string> rip;  // One of `rip_names`.
  std::optional<double> via_cost;
  std::optional<double> stitch;  // 0 for none.
  bool no_narrowing = false;

  friend bool operator==(const SteeringOptions&, const SteeringOptions&) = default;
};

// A layer's name or a glob for nets, which only the board can tell to be wrong.
struct WrittenName {
  std::string text;
  Problem where;  // Its message is the key or the option.
};
using WrittenNames = std::vector<WrittenName>;

struct NetRule {
  WrittenNames nets;
  std::optional<Nanometres> width;
  std::optional<Nanometres> min_width;
  std::optional<Nanometres> clearance;
  WrittenNames layers;
  std::optional<Nanometres> pair_gap;
  std::optional<Nanometres> max_uncoupled;
  std::optional<Nanometres> max_skew;
  std::optional<Nanometres> min_length;
  std::optional<Nanometres> max_length;
};

struct SteeringRequest {
  WrittenNames only;
  WrittenNames skip;
  std::optional<std::string> rip;
  std::optional<Nanometres> via_cost;
  std::optional<Nanometres> stitch;
  bool may_narrow = true;
  std::vector<NetRule> rules;

  void override_with(const SteeringOptions& options);
};

Nanometres from_millimetres(double millimetres);

// The same for equal options, and empty if none is set.
std::string options_text(const SteeringOptions& options);

}  // namespace wb
