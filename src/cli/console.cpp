#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8.h>

#include <cstdlib>
#include <mutex>

#include "batch/store/files.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

std::mutex printing;
std::error_code output_error;

int descriptor_of(Stream stream) { return stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO; }

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Control characters are spelled out in the line above, so the caret moves by their spelling. fmt knows
// which characters take two columns.
std::string caret_line(const Problem& problem) {
  const std::string line = valid_utf8(problem.source_line);
  auto end = line.begin();
  int missing = problem.caret - 1;
  for (; missing > 0 && end != line.end(); --missing) utf8::unchecked::next(end);
  const std::string before = printable(std::string(line.begin(), end));
  const std::size_t room = 2 * before.size();
  const std::size_t columns = room - (fmt::format("{:{}}", before, room).size() - before.size());
  return std::string(columns + missing, ' ') + painted(Stream::err, Colour::green, "^");
}

std::string headline(std::string_view where, Colour colour, std::string_view kind, std::string_view message) {
  return fmt::format("{}: {} {}\n", painted(Stream::err, Colour::bold, where),
                     painted(Stream::err, colour, kind), printable(message));
}

}  // namespace

void print(Stream stream, std::string_view text) {
  const std::lock_guard lock(printing);
  const std::error_code error = write_all(descriptor_of(stream), text);
  if (error && stream == Stream::out) output_error = error;
}

std::error_code standard_output_error() {
  const std::lock_guard lock(printing);
  return output_error;
}

std::optional<int> terminal_width(Stream stream) {
  winsize size{};
  if (ioctl(descriptor_of(stream), TIOCGWINSZ, &size) != 0 || environment("TERM") == "dumb")
    return std::nullopt;
  return size.ws_col > 0 ? size.ws_col : 80;
}

bool uses_colour(Stream stream) { return environment("NO_COLOR").empty() && terminal_width(stream); }

std::string painted(Stream stream, Colour colour, std::string_view text) {
  if (!uses_colour(stream)) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text);
}

void print_error(std::string_view message) {
  print(Stream::err, headline("wirebatch", Colour::red, "error:", message));
}

void print_warning(std::string_view file, std::string_view message) {
  print(Stream::err, headline(printable(file), Colour::yellow, "warning:", message));
}

void print_problem(std::string_view file, const Problem& problem) {
  std::string text = headline(place_text(file, problem.place), Colour::red, "error:", problem.message);
  if (!problem.source_line.empty()) {
    text += "    " + printable(problem.source_line) + '\n';
    if (problem.caret > 0) text += "    " + caret_line(problem) + '\n';
  }
  print(Stream::err, text);
}

std::string place_text(std::string_view file, Place place) {
  std::string text = printable(file);
  if (place.line > 0) text += fmt::format(":{}", place.line);
  if (place.line > 0 && place.column > 0) text += fmt::format(":{}", place.column);
  return text;
}

}  // namespace wb
