// The syntax of a custom rule's condition: A.NetClass == 'HV' && !B.isPlated()
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wb::kicad {

struct Expression {
  enum class Kind {
    both,
    either,
    negation,
    equal,
    unequal,
    text,
    property,  // "A.NetName", or a bare name.
    call,      // Its operands are the arguments.
    other,     // Numbers, arithmetic and comparisons of size.
  };

  Kind kind = Kind::other;
  std::string object;  // "a", "b" or "ab", for a property or a call.
  std::string name;    // In lower case; or the text.
  std::vector<Expression> operands;
  std::string written;  // The property or the function, for messages.
};

// Throws sexpr::ErrorAt, with an offset in the text.
Expression parse_expression(std::string_view text);

}  // namespace wb::kicad
