// The pieces that SVG and HTML text is built from.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace wb::draw {

template <typename... Values>
void append(std::string& text, fmt::format_string<Values...> pattern, Values&&... values) {
  text += fmt::format(pattern, std::forward<Values>(values)...);
}

// To a hundredth, which prints short. Adding zero turns -0 into 0.
inline double rounded(double value) { return std::round(value * 100) / 100 + 0.0; }

// Any bytes as text that is safe in an XML or HTML element or attribute.
std::string xml_text(std::string_view text);

// Printable text of at most `limit` characters, ending in an ellipsis if it was cut.
std::string shortened(std::string_view text, std::size_t limit);

// Roughly the width of UTF-8 text in a sans-serif font of size 1.
double text_width(std::string_view text);

std::string base64(std::string_view bytes);

}  // namespace wb::draw
