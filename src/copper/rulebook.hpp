// The one place that says what clearance, what width, and by which rule.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "copper/item.hpp"

namespace wb {

struct Limit {
  Nanometres value = 0;
  std::string_view what = "clearance";  // The kind of limit, for messages.
  std::string_view rule;                // The name of the custom rule that sets it, if one does.

  std::string name() const;  // "the edge clearance", "the clearance of rule 'mains'"
};

struct SizeRange {
  Limit least;
  Nanometres usual = 0;
  std::optional<Limit> most;
};

// For a probe, the answers are the strictest that could hold where it may lie.
class Rulebook {
 public:
  explicit Rulebook(const Pcb& pcb);

  const Pcb& pcb() const { return pcb_; }

  // The least gap between two items. None where they may touch.
  std::optional<Limit> clearance(const Item& first, const Item& second) const;

  // No clearance between two items exceeds the sum of their reaches.
  Nanometres reach(const Item& item) const;

  SizeRange width(const Item& track) const;

  // Where a format has no least width, a track may still leave a pad at the pad's own.
  bool narrows_only_at_pads() const { return !pcb_.limits.track_width; }

  // Why a track or a via may not be where it is, or of its size, whatever lies around it.
  std::optional<std::string> objection(const Item& wiring) const;

  // Nets with the same number get the same answers. The first net of each number stands for them all.
  const std::vector<int>& net_groups() const { return net_groups_; }

 private:
  std::optional<Limit> clearance_on(const Item& item, const Item& other, int layer) const;
  std::optional<Limit> from_area(const Item& item, const Item& area, int layer) const;
  Limit from_edge(const Item& item, const Item& edge, int layer) const;
  Limit from_hole(const Item& item, const Item& hole, int layer) const;
  Limit between_nets(const Item& item, const Item& other, int layer) const;
  Limit between_masks(const Item& item, const Item& other, int layer) const;
  bool are_tied(const Item& item, const Item& other) const;
  Nanometres asked_clearance(const Item& item, const Item& other) const;
  std::optional<Nanometres> own_clearance(const Item& item) const;
  std::optional<Nanometres> mask_margin(const Item& item, int layer) const;
  Limit ruled(Constrained what, const Item& item, const Item* other, int layer, Limit otherwise) const;
  SizeRange ruled_size(Constrained what, const Item& item, SizeRange range) const;
  std::optional<std::string> barring_rule(const Item& item) const;

  const Pcb& pcb_;
  LayerSet board_layers_;
  Nanometres ruled_reach_ = 0;
  bool has_physical_rules_ = false;
  std::vector<int> net_groups_;
};

}  // namespace wb
