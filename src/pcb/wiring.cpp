#include "pcb/wiring.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace wb {

bool is_same(const Copper& first, const Copper& second) {
  const auto of_track = [](const Track& track) {
    return std::tie(track.layer, track.width, track.points, track.is_locked);
  };
  const auto of_via = [](const Via& via) { return std::tie(via.at, via.type, via.is_locked); };
  return std::ranges::equal(first.tracks, second.tracks, {}, of_track, of_track) &&
         std::ranges::equal(first.vias, second.vias, {}, of_via, of_via);
}

Wiring::Wiring(const Rulebook& rules)
    : index_(rules, board_items(rules.pcb())), copper_(pcb().nets.size()), items_(copper_.size()) {}

void Wiring::set(int net, Copper copper) {
  if (is_same(copper, copper_[net])) return;
  for (const ItemId id : items_[net]) index_.remove(id);
  Saved old{net, std::exchange(copper_[net], std::move(copper)), std::exchange(items_[net], {})};
  if (saved_) saved_->push_back(std::move(old));
  for (Item& item : wiring_items(pcb(), net, copper_[net]))
    items_[net].push_back(index_.add(std::move(item)));
}

void Wiring::set_all(const std::vector<Copper>& copper) {
  for (int net = 0; net < std::ssize(copper); ++net) set(net, copper[net]);
}

void Wiring::begin_trial() {
  index_.begin_trial();
  saved_.emplace();
}

void Wiring::commit() {
  index_.commit();
  saved_.reset();
}

void Wiring::roll_back() {
  index_.roll_back();
  for (; !saved_->empty(); saved_->pop_back()) {
    Saved& old = saved_->back();
    copper_[old.net] = std::move(old.copper);
    items_[old.net] = std::move(old.items);
  }
  saved_.reset();
}

}  // namespace wb
