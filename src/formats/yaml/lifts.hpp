// Picture rows and plain obstacle positions are most of a large board, and yaml-cpp is slow over both. They
// are lifted out of its input, and a stand-in takes their place. A lift counts only if yaml-cpp then delivers
// the stand-in where one is expected; otherwise the whole text is parsed again with nothing lifted.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace wb::yaml {

struct Lift {
  static constexpr std::string_view stand_in = ".";

  enum class Of {
    picture,          // The rows under a `map: |`, from the first cell on.
    flow_positions,   // `[1, 2], [3, 4]` at the start of the list after `obstacles:`.
    block_positions,  // The same with a line and a dash for each.
  };

  Of of = Of::picture;
  std::size_t mark = 0;  // Where the stand-in's scalar must start.
  std::string_view text;
};

// In the order of the text.
std::vector<Lift> find_lifts(std::string_view text);

}  // namespace wb::yaml
