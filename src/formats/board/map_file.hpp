// A picture in a file of its own: text, a Moving AI map or a PNG image, told apart by content.
#pragma once

#include <string_view>

#include "formats/board/picture.hpp"

namespace wb {

// Throws InputError, with a place in this file where there is one. A board can name any file, so a message
// quotes at most one character of it.
DrawnPins draw_map_file(std::string_view bytes, const Canvas& canvas);

}  // namespace wb
