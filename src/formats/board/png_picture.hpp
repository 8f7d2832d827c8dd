// A PNG image as a picture: a pixel is a cell, and a dark one is blocked.
#pragma once

#include <string_view>

#include "formats/board/picture.hpp"

namespace wb {

bool is_png(std::string_view bytes);

// Dark is under half brightness, with the image laid over white. Throws InputError.
void draw_png(std::string_view bytes, const Canvas& canvas);

}  // namespace wb
