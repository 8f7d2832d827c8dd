#include "route/pass.hpp"

#include <algorithm>

namespace wb {
namespace {

// A pass may have one turn under way for each so many that it has, up to the widest. More keeps more threads
// busy, and lets more changes collide.
constexpr std::size_t turns_for_each = 4;
constexpr std::size_t widest = 32;
// A turn that would have to wait may change places with one of the next few.
constexpr std::size_t most_compared = 8;

std::size_t width_for(std::size_t turns) {
  return std::clamp<std::size_t>(turns / turns_for_each, 1, widest);
}

std::size_t least_seen(std::size_t turn, std::size_t width) { return turn + 1 - std::min(turn + 1, width); }

}  // namespace

std::vector<Turn> independent_turns(std::span<const int> jobs) {
  const std::size_t width = width_for(jobs.size());
  std::vector<Turn> turns;
  for (const int job : jobs) turns.push_back({job, least_seen(turns.size(), width)});
  return turns;
}

std::vector<Turn> turns_apart(std::vector<PlacedJob> jobs) {
  const std::size_t width = width_for(2 * jobs.size());
  // By place: the turns up to the last that is there. Places that share an entry only wait more than they
  // must.
  constexpr int entry_bits = 12;
  std::vector<std::uint32_t> entries(1 << entry_bits);
  const auto turns_until = [&](std::uint64_t place) -> std::uint32_t& {
    return entries[place * 0x9e3779b97f4a7c15 >> (64 - entry_bits)];
  };
  std::vector<Turn> turns;
  std::size_t sees = 0;
  for (std::size_t turn = 0; turn < jobs.size(); ++turn) {
    sees = std::max(sees, least_seen(turn, width));
    std::size_t best = turn;
    std::size_t least_needed = turn + 1;
    for (std::size_t other = turn; other < std::min(jobs.size(), turn + most_compared) && least_needed > sees;
         ++other) {
      std::size_t needed = sees;
      for (const std::uint64_t place : jobs[other].places)
        needed = std::max<std::size_t>(needed, turns_until(place));
      if (needed < least_needed) best = other;
      least_needed = std::min(least_needed, needed);
    }
    std::swap(jobs[turn], jobs[best]);
    sees = least_needed;
    for (const std::uint64_t place : jobs[turn].places) turns_until(place) = turn + 1;
    turns.push_back({jobs[turn].job, sees});
  }
  return turns;
}

void accept(Layout& layout, const Proposal& proposal) {
  const auto& swaps = proposal.swaps;
  if (std::ranges::any_of(swaps, [&](const auto& swap) { return layout.laid()[swap.job] != swap.before; }))
    return;
  for (const auto& swap : swaps) layout.lift(swap.job);
  const bool fits = proposal.may_overlap || std::ranges::all_of(swaps, [&](const auto& swap) {
                      return layout.has_room_for(*swap.after);
                    });
  for (const auto& swap : swaps) layout.lay(swap.job, fits ? swap.after : swap.before);
}

}  // namespace wb
