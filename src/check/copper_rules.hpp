// A board's design rules, applied to each pad, track and via on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/exact_geometry.hpp"
#include "copper/box_tree.hpp"
#include "copper/pcb.hpp"

namespace wb {

class CopperRules {
 public:
  enum class Kind { pad, track, via, keepout };

  struct Item {
    Kind kind = Kind::pad;
    int net = no_net;
    bool is_new = false;
    int index = 0;  // Among the board's pads or keep-outs, or among the tracks or vias of its copper.
    std::vector<LayerShape> shapes;
    bool removed = false;
  };

  // `added` is the new copper of each of the board's nets. Both must outlive this object.
  CopperRules(const Pcb& pcb, const std::vector<Copper>& added);

  // The board's own items come first.
  const std::vector<Item>& items() const { return items_; }
  void remove(int item) { items_[item].removed = true; }

  // The first rule that the item breaks, as a sentence about it. Clearance is measured to earlier items only,
  // so that each pair is met once.
  std::optional<std::string> fault_of(int item) const;

 private:
  struct Piece {
    int item = 0;
    int shape = 0;
  };

  void add_copper(const Copper& copper, int net, bool is_new);
  void index_items();

  std::optional<std::string> class_fault(const Item& item) const;
  std::optional<std::string> outline_fault(const Item& item) const;
  std::optional<std::string> clearance_fault(int index) const;
  std::optional<Nanometres> clearance_between(const Item& item, const Item& other) const;
  const Copper& copper_of(const Item& item) const;
  std::string describe(const Item& item) const;
  std::string describe_with_net(const Item& item) const;

  const Pcb& pcb_;
  const std::vector<Copper>& added_;
  std::vector<Item> items_;
  std::vector<std::vector<Piece>> pieces_;  // For each layer.
  std::vector<BoxTree> piece_index_;        // Likewise. Each box is grown by its item's clearance.
  std::vector<Shape> edges_;
  BoxTree edge_index_;
};

}  // namespace wb
