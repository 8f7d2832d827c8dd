#pragma once

#include <optional>
#include <string>

namespace wb {

// Something that a check found wrong with a result.
struct Fault {
  std::optional<std::string> net;  // None where it concerns the board as a whole.
  std::string message;             // One line, without the net's name.
};

}  // namespace wb
