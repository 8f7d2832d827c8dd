// yaml-cpp's complaints, reworded to give the cause and the mend.
#pragma once

#include <cstddef>
#include <string>

#include "formats/text/source_text.hpp"

namespace wb::yaml {

struct SyntaxError {
  std::string message;         // yaml-cpp's.
  std::size_t offset = 0;      // Where it stopped.
  std::size_t last_node = 0;   // Where the last node that it delivered starts.
  std::size_t collection = 0;  // Where the innermost open collection starts.
};

Problem explain(const SourceText& source, const SyntaxError& error);

std::string nesting_message();

}  // namespace wb::yaml
