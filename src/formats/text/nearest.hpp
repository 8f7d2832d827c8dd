// For "did you mean" in messages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <vector>

#include "formats/text/lines.hpp"

namespace wb {

// Letter case does not count.
inline std::size_t edit_distance(std::string_view written, std::string_view name) {
  std::vector<std::size_t> distances(name.size() + 1);
  std::iota(distances.begin(), distances.end(), 0);
  for (const char letter : written) {
    std::size_t diagonal = distances[0]++;
    for (std::size_t at = 1; at <= name.size(); ++at) {
      const std::size_t replaced = diagonal + (lower_case(letter) != lower_case(name[at - 1]));
      diagonal = distances[at];
      distances[at] = std::min({replaced, distances[at] + 1, distances[at - 1] + 1});
    }
  }
  return distances.back();
}

}  // namespace wb
