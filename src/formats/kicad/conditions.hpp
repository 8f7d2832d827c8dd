// Turns a rule's condition into tests of the board's nets, parts and areas.
#pragma once

#include <stdexcept>

#include "copper/custom_rule.hpp"
#include "formats/kicad/board.hpp"
#include "formats/kicad/expression.hpp"

namespace wb::kicad {

// Its text is the part of a rule that wirebatch cannot evaluate.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws Unsupported, unless the rest of the condition is false on this board anyway.
Condition resolve(const Expression& expression, const Board& board);

}  // namespace wb::kicad
