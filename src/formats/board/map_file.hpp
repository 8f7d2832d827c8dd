// A picture in a file of its own: text, a Moving AI map or a PNG image, told apart by content.
#pragma once

#include <string>
#include <string_view>

#include "formats/board/picture.hpp"
#include "model/error.hpp"

namespace wb {

// Throws InputError, with a place in this file where there is one. A board can name any file, so a message
// quotes at most one character of it.
DrawnPins draw_map_file(std::string_view bytes, const Canvas& canvas);

// Such an error as the file that names the map reports it.
std::string map_file_message(std::string_view name, const InputError& error);

}  // namespace wb
