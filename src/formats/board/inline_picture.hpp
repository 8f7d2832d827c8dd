// The value of a `map` key.
#pragma once

#include "formats/board/picture.hpp"
#include "formats/yaml/values.hpp"

namespace wb {

// `has_one_row` is whether the board says so; only then may a picture's one row be folded over several lines.
DrawnPins draw_inline_picture(const yaml::Field& map, bool has_one_row, const Canvas& canvas);

// Throws if a `map: |` block has a row under it that lost its indent. For a text that does not parse.
void refuse_lost_rows(const SourceText& source);

}  // namespace wb
