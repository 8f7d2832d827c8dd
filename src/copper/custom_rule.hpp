// A designer's own rule, with every name in it already resolved to the board's nets, parts and areas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "copper/shape.hpp"

namespace wb {

// What a rule can tell an item to be. Each is a bit, and an item may have several.
namespace trait {
inline constexpr unsigned pad = 1U << 0;
inline constexpr unsigned track = 1U << 1;
inline constexpr unsigned through_via = 1U << 2;
inline constexpr unsigned blind_via = 1U << 3;
inline constexpr unsigned buried_via = 1U << 4;
inline constexpr unsigned micro_via = 1U << 5;
inline constexpr unsigned zone = 1U << 6;
inline constexpr unsigned graphic = 1U << 7;  // The board's edges too.
inline constexpr unsigned text = 1U << 8;
inline constexpr unsigned plated = 1U << 9;     // A via, or a pad with a plated hole.
inline constexpr unsigned unplated = 1U << 10;  // A pad with a bare hole.
inline constexpr unsigned surface = 1U << 11;   // A pad with no hole.
inline constexpr unsigned edge = 1U << 12;
inline constexpr unsigned via = through_via | blind_via | buried_via | micro_via;
}  // namespace trait

// A rule area, a zone's outline or a courtyard.
struct RuleArea {
  Shape shape;
  LayerSet layers = all_layers;
};

// A test of an item, A, or of two. A rule on two items matches if it holds with either of them as A.
struct Condition {
  enum class Test {
    all,         // Of `parts`; so with none, true.
    any,         // With none, false.
    negation,    // Of the one part.
    net,         // `members[net + 1]`, so that the first is for no net.
    part,        // `members[part + 1]`, for a pad or a drawing.
    traits,      // It has one of `bits`.
    layer,       // It is on one of `bits`.
    intersects,  // One of `areas`, on a layer of the area.
    enclosed,    // By one of `areas`, likewise.
    same_net,
    same_class,
    same_layer,
    coupled,  // A and B are the two nets of a pair.
  };

  Test test = Test::all;
  bool of_b = false;  // A test of B is false where a rule concerns one item.
  std::vector<Condition> parts;
  std::vector<bool> members;
  std::uint64_t bits = 0;
  std::vector<RuleArea> areas;
};

enum class Constrained {
  clearance,
  physical_clearance,  // Holds beside any other, and within a net too.
  edge_clearance,
  hole_clearance,
  hole_to_hole,
  track_width,
  via_diameter,
  hole_size,
  disallow,
  length,
  skew,
  via_count,  // Its limits are counts.
  pair_gap,
  pair_uncoupled,
};

struct Constraint {
  Constrained what = Constrained::clearance;
  std::optional<Nanometres> least;
  std::optional<Nanometres> best;
  std::optional<Nanometres> most;
  unsigned barred = 0;        // For `disallow`: traits.
  bool within_pairs = false;  // For `skew`: of each pair, and not of all the nets that match.
};

struct CustomRule {
  std::string name;
  LayerSet layers = all_layers;
  Condition condition;
  std::vector<Constraint> constraints;
  bool is_ignored = false;  // It still hides the rules before it, but to break it is no fault.
};

// A limit on whole nets that holds beside the custom rules. With a gap or an uncoupled length, the nets are
// the two of a pair, whatever their names.
struct AskedRule {
  std::string name;
  std::vector<int> nets;
  Constraint constraint;
};

}  // namespace wb
