#include "pcb/tuning/shortfall.hpp"

#include <algorithm>
#include <limits>

namespace wb {

Shortfall shortfall_of(const std::vector<Reading>& readings, bool evens_out) {
  constexpr Nanometres usual_skew = 50'000;
  // More comes of a branch, as at a plug that has each pad twice, or of nets that are no pair at all.
  constexpr Nanometres most_unruled_skew = 3'000'000;
  constexpr Nanometres spare = 100'000;
  Shortfall shortfall;
  Nanometres room = std::numeric_limits<Nanometres>::max();
  const auto need = [&](Nanometres least, Nanometres aim, bool is_ruled) {
    if (least > 0)
      shortfall = {std::max(shortfall.least, least), std::max(shortfall.aim, aim),
                   shortfall.is_ruled || is_ruled};
  };
  for (const Reading& reading : readings) {
    if (reading.of == Measured::length && reading.most) room = std::min(room, *reading.most - reading.value);
    if (reading.of == Measured::length && reading.least)
      need(*reading.least - reading.value,
           std::max(reading.best.value_or(0), *reading.least + spare) - reading.value, true);
    if (reading.of != Measured::skew) continue;
    if (reading.most)
      need(reading.behind - *reading.most, reading.behind - std::min(*reading.most / 8, usual_skew / 4),
           true);
    if (evens_out && reading.is_within_pair && !reading.most && reading.behind <= most_unruled_skew)
      need(reading.behind - usual_skew, reading.behind - usual_skew / 8, false);
  }
  if (shortfall.least > room) return {};
  if (shortfall.aim >= room - (room - shortfall.least) / 8) shortfall.aim = (shortfall.least + room) / 2;
  return shortfall;
}

}  // namespace wb
