#pragma once

#include <string_view>

namespace wb {

// Of the board and result formats.
inline constexpr int format_version = 1;

std::string_view program_version();

}  // namespace wb
