// The bytes of a Specctra design file (DSN) to a Pcb.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "copper/pcb.hpp"

namespace wb {

struct DsnFile {
  Pcb pcb;
  std::vector<std::string> warnings;  // One line each: what is not honoured, or was assumed.
};

// Throws InputError at the first fault.
DsnFile read_dsn(std::string_view bytes);

}  // namespace wb
