#include "pcb/stub_claims.hpp"

#include <numeric>

namespace wb {
namespace {

using Clashes = std::vector<std::pair<Slot, Slot>>;

Shape copper_of(const Pcb& pcb, const Stub& stub) {
  return {stub.points, (pcb.class_of(stub.net).width + 1) / 2};
}

void add_lattice_clashes(const Pcb& pcb, const Lattice& lattice, const Profiles& profiles,
                         const FreeRoom& room, const Stub& stub, Slot own, Clashes& clashes) {
  const Shape copper = copper_of(pcb, stub);
  for (int profile = 0; profile < profiles.count(); ++profile) {
    const Profile& other = profiles[profile];
    const Nanometres space = std::max(pcb.class_of(stub.net).clearance, other.clearance) + safety_margin / 2;
    const auto clash = [&](const Position& at, auto /*gap or heading*/) {
      const Slot slot = room.slot(profile, lattice.node(at));
      if (room[slot].owner != NodeAccess::no_one && room[slot].owner != stub.net + 1U)
        clashes.emplace_back(own, slot);
    };
    lattice.for_each_near(copper, space + other.track_radius, lattice.position(stub.node).layer, clash,
                          clash);
    lattice.for_each_near(copper, space + other.via_radius, lattice.via_level(), clash, clash);
  }
}

void add_stub_clashes(const Pcb& pcb, const Lattice& lattice, const std::vector<Stub>& stubs, Slot first_slot,
                      Clashes& clashes) {
  struct Item {
    Slot slot;
    int net;
    int level;
    Shape copper;
    Box reach;
  };
  std::vector<Item> items;
  for (const Stub& stub : stubs) {
    const Shape copper = copper_of(pcb, stub);
    items.push_back({static_cast<Slot>(first_slot + items.size()), stub.net,
                     lattice.position(stub.node).layer, copper,
                     bounds(copper).grown(pcb.class_of(stub.net).clearance)});
  }
  std::vector<Box> boxes(items.size());
  std::ranges::transform(items, boxes.begin(), &Item::reach);
  const BoxTree tree(boxes);
  for (auto first = items.begin(); first != items.end(); ++first) {
    for (const int near : tree.overlapping(first->reach)) {
      const auto second = items.begin() + near;
      if (second >= first) break;
      if (first->net == second->net || first->level != second->level || !first->reach.overlaps(second->reach))
        continue;
      const Nanometres clearance =
          std::max(pcb.class_of(first->net).clearance, pcb.class_of(second->net).clearance);
      if (gap(first->copper, second->copper) < static_cast<double>(clearance))
        clashes.emplace_back(first->slot, second->slot);
    }
  }
}

}  // namespace

StubClaims::StubClaims(const Pcb& pcb, const Lattice& lattice, const Profiles& profiles, const FreeRoom& room,
                       const std::vector<Stub>& stubs, const Stop& stop)
    : first_(room.slot_count() + stubs.size() + 1) {
  Clashes clashes;
  auto slot = static_cast<Slot>(room.slot_count());
  add_stub_clashes(pcb, lattice, stubs, slot, clashes);
  for (const Stub& stub : stubs) {
    if (stop.requested()) break;
    clashes.emplace_back(slot, slot);
    add_lattice_clashes(pcb, lattice, profiles, room, stub, slot++, clashes);
  }
  // Each clash is listed for both of its slots.
  for (const auto& [one, other] : clashes) {
    ++first_[one];
    ++first_[other];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  claims_.resize(first_.back());
  for (const auto& [one, other] : clashes) {
    claims_[--first_[one]] = other;
    claims_[--first_[other]] = one;
  }
}

}  // namespace wb
