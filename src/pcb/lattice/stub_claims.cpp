#include "pcb/lattice/stub_claims.hpp"

#include <numeric>

#include "route/router.hpp"

namespace wb {
namespace {

using Clashes = std::vector<std::pair<Slot, Slot>>;

Item item_of(const Stub& stub) {
  Item item = segment_item(stub.net, stub.track.layer, stub.track.width, {}, {});
  item.shape.points = stub.track.points;
  item.is_probe = stub.gate != no_gate;
  return item;
}

void add_lattice_clashes(const Lattice& lattice, const Profiles& profiles, const FreeRoom& room,
                         const Stub& stub, Slot own, Clashes& clashes) {
  const Item item = item_of(stub);
  std::vector<Band> bands = profiles.bands_round(item);
  for (Band& band : bands) band.need -= safety_margin / 2;
  clashes.emplace_back(own, own);
  const auto clash = [&](const Band& band, Node node, auto /*gap or heading*/) {
    const Slot slot = room.slot(band.profile, node);
    const std::uint32_t owner = room[slot].owner;
    const bool is_repeat = clashes.back().second == slot;
    if (owner != NodeAccess::no_one && (item.is_probe || owner != stub.net + 1U) && !is_repeat)
      clashes.emplace_back(own, slot);
  };
  lattice.for_each_near(item.shape, bands, clash, clash);
}

void add_stub_clashes(const Rulebook& rules, const std::vector<Stub>& stubs, Slot first_slot,
                      const Stop& stop, std::span<Clashes> of_stubs) {
  std::vector<Item> items;
  std::vector<Box> boxes;
  std::vector<Nanometres> reaches;
  for (const Stub& stub : stubs) {
    items.push_back(item_of(stub));
    boxes.push_back(bounds(items.back().shape));
    reaches.push_back(rules.reach(items.back()));
  }
  const BoxTree tree(boxes);
  share_light_work(stubs.size(), [&](std::size_t first) {
    if (stop.requested()) return;
    for (const std::size_t second : tree.overlapping(boxes[first].grown(reaches[first]))) {
      // The pair is met from the side that reaches farther.
      if (std::pair(reaches[second], second) >= std::pair(reaches[first], first)) continue;
      const std::optional<Limit> limit = rules.clearance(items[first], items[second]);
      if (limit && is_nearer(items[first].shape, items[second].shape, limit->value))
        of_stubs[first].emplace_back(first_slot + first, first_slot + second);
    }
  });
}

}  // namespace

StubClaims::StubClaims(const Rulebook& rules, const Lattice& lattice, const Profiles& profiles,
                       const FreeRoom& room, const std::vector<Stub>& stubs, const Stop& stop)
    : first_(room.slot_count() + stubs.size() + 1) {
  // Each stub has two lists of its own, so their order does not depend on the threads.
  std::vector<Clashes> lists(2 * stubs.size());
  const auto first_slot = static_cast<Slot>(room.slot_count());
  add_stub_clashes(rules, stubs, first_slot, stop, std::span(lists).first(stubs.size()));
  share_light_work(stubs.size(), [&](std::size_t stub) {
    if (stop.requested()) return;
    add_lattice_clashes(lattice, profiles, room, stubs[stub], static_cast<Slot>(first_slot + stub),
                        lists[stubs.size() + stub]);
  });
  // Each clash is listed for both of its slots.
  for (const Clashes& clashes : lists) {
    for (const auto& [one, other] : clashes) {
      ++first_[one];
      ++first_[other];
    }
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  claims_.resize(first_.back());
  for (const Clashes& clashes : lists) {
    for (const auto& [one, other] : clashes) {
      claims_[--first_[one]] = other;
      claims_[--first_[other]] = one;
    }
  }
}

}  // namespace wb
