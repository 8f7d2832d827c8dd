// Which stubs cannot be used together with each other, or with wires on the lattice.
#pragma once

#include <span>

#include "pcb/lattice/free_room.hpp"
#include "pcb/lattice/stubs.hpp"

namespace wb {

// Each stub has a slot of its own, after the lattice's, so that it is negotiated for like any other room.
class StubClaims {
 public:
  StubClaims(const Rulebook& rules, const Lattice& lattice, const Profiles& profiles, const FreeRoom& room,
             const std::vector<Stub>& stubs, const Stop& stop);

  // For a stub's slot: itself and all that it rules out. For a slot of the lattice: the stubs that it rules
  // out.
  std::span<const Slot> of(Slot slot) const {
    return {claims_.data() + first_[slot], claims_.data() + first_[slot + 1]};
  }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<Slot> claims_;
};

}  // namespace wb
