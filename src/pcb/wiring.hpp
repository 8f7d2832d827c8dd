// The new copper of every net, in step with an index of the whole board.
#pragma once

#include <vector>

#include "copper/copper_index.hpp"

namespace wb {

bool is_same(const Copper& first, const Copper& second);

class Wiring {
 public:
  explicit Wiring(const Rulebook& rules);

  const Pcb& pcb() const { return index_.pcb(); }
  const Rulebook& rules() const { return index_.rules(); }
  const CopperIndex& index() const { return index_; }
  const Copper& of(int net) const { return copper_[net]; }
  const std::vector<Copper>& all() const { return copper_; }

  void set(int net, Copper copper);
  void set_all(const std::vector<Copper>& copper);

  // Changes from here on are undone by `roll_back`, unless `commit` comes first.
  void begin_trial();
  void commit();
  void roll_back();

  // Signals were let into the planes, which are then no more to be relied on than any other pour.
  bool crosses_planes = false;

 private:
  struct Saved {
    int net = 0;
    Copper copper;
    std::vector<ItemId> items;
  };

  CopperIndex index_;
  std::vector<Copper> copper_;
  std::vector<std::vector<ItemId>> items_;
  std::optional<std::vector<Saved>> saved_;
};

}  // namespace wb
