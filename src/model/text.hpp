#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wb {

// The text with U+FFFD for each byte sequence that is not UTF-8, as a file's name may hold.
std::string valid_utf8(std::string_view text);

// Valid UTF-8 on one line, with control characters spelled out ("\n", "\x1b"): safe for a terminal.
std::string printable(std::string_view text);

// "1 via", "2 vias"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace wb
