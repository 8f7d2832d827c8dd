// Printing: results go to standard output, and progress and problems to standard error.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "model/error.hpp"
#include "model/text.hpp"

namespace wb {

enum class Stream { out, err };
enum class Colour { bold = 1, red = 31, green = 32, yellow = 33 };

// Unbuffered, and safe from any thread. A failed write does not throw: `main` reports it at the end.
void print(Stream stream, std::string_view text);
std::error_code standard_output_error();

// The width in characters, or nothing if the stream is not a terminal that can redraw a line.
std::optional<int> terminal_width(Stream stream);
// On a terminal, unless NO_COLOR is set.
bool uses_colour(Stream stream);
// The text in that colour if the stream uses colour.
std::string painted(Stream stream, Colour colour, std::string_view text);

// "wirebatch: error: MESSAGE" on standard error. These three make users' text printable.
void print_error(std::string_view message);
// "FILE: warning: MESSAGE" on standard error.
void print_warning(std::string_view file, std::string_view message);
// "FILE:LINE:COLUMN: error: MESSAGE" on standard error, then the source line and a caret.
void print_problem(std::string_view file, const Problem& problem);

// "FILE:LINE:COLUMN", as far as the place is known.
std::string place_text(std::string_view file, Place place);

}  // namespace wb
