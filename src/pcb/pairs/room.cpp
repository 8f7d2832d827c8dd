#include "pcb/pairs/room.hpp"

#include <algorithm>

#include "copper/coupling.hpp"
#include "pcb/lattice/plan.hpp"

namespace wb {
namespace {

bool is_too_wide(const DiffPair& pair, const Facing& facing) {
  return pair.widest_gap && facing.gap > *pair.widest_gap + gap_tolerance;
}

const Item* item_in_the_way(const CopperIndex& board, const Item& item, int partner) {
  const Box reach = bounds(item.shape).grown(board.rules().reach(item) + safety_margin);
  for (const ItemId id : board.near(reach, item.layers)) {
    if (is_too_near(board.rules(), item, board[id], partner)) return &board[id];
  }
  return nullptr;
}

}  // namespace

bool is_too_near(const Rulebook& rules, const Item& item, const Item& other, int partner) {
  const std::optional<Limit> limit = rules.clearance(item, other);
  const Nanometres margin = partner != no_net && other.net == partner ? 0 : safety_margin;
  return limit && is_nearer(item.shape, other.shape, limit->value + margin);
}

bool has_room(const CopperIndex& board, const Item& item, int partner) {
  return item_in_the_way(board, item, partner) == nullptr &&
         (board.pcb().custom_rules.empty() || !board.rules().objection(item));
}

bool has_room(const CopperIndex& board, const DiffPair& pair, const PairCopper& copper) {
  for (const int net : {0, 1}) {
    for (const Item& item : wiring_items(board.pcb(), pair.nets[net], copper[net])) {
      if (!has_room(board, item, pair.nets[1 - net])) return false;
    }
  }
  return true;
}

bool keeps_apart(const Rulebook& rules, const DiffPair& pair, const PairCopper& copper) {
  const std::vector<Item> others = wiring_items(rules.pcb(), pair.nets[1], copper[1]);
  for (const Item& item : wiring_items(rules.pcb(), pair.nets[0], copper[0])) {
    for (const Item& other : others) {
      if (is_too_near(rules, item, other, other.net)) return false;
      if (!pair.widest_gap || item.kind != ItemKind::track || other.kind != ItemKind::track) continue;
      const std::optional<Facing> facing = facing_of(item, other);
      if (facing && is_too_wide(pair, *facing)) return false;
    }
  }
  return true;
}

std::optional<Point> fault_in(const CopperIndex& board, const DiffPair& pair, const PairCopper& copper) {
  for (const int net : {0, 1}) {
    for (const Item& item : wiring_items(board.pcb(), pair.nets[net], copper[net])) {
      if (const Item* const other = item_in_the_way(board, item, pair.nets[1 - net]))
        return bounds(item.shape).grown(pair.gap).within(bounds(other->shape).grown(pair.gap)).centre();
    }
  }
  return wide_gap_in(board, pair, copper);
}

std::optional<Point> wide_gap_in(const CopperIndex& board, const DiffPair& pair, const PairCopper& copper) {
  if (!pair.widest_gap) return std::nullopt;
  for (const Facing& facing : facings_of(board, pair.nets[0], copper[0], pair.nets[1], copper[1])) {
    if (is_too_wide(pair, facing)) return box_around(facing.from, facing.to).centre();
  }
  return std::nullopt;
}

}  // namespace wb
