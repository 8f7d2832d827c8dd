// Parsing a million nets takes many seconds, so a board with too many is refused from a glance at its text.
#pragma once

#include <string>

#include "formats/text/source_text.hpp"

namespace wb {

// Passes whatever it cannot be sure of; the nets are counted again once they are parsed.
void refuse_too_many_nets(const SourceText& source);

std::string too_many_nets_message();

}  // namespace wb
