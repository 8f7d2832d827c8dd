#include "formats/results/github_annotations.hpp"

#include <fmt/core.h>

#include "judge/verdict.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

constexpr std::string_view special_in_message = "%\r\n";
constexpr std::string_view special_in_property = "%\r\n:,";

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char byte : text) {
    if (special.find(byte) == std::string_view::npos) {
      result += byte;
    } else {
      result += fmt::format("%{:02X}", static_cast<int>(byte));
    }
  }
  return printable(result);
}

}  // namespace

std::string github_annotation(std::string_view file, const Failure& failure) {
  const std::string column = failure.place.column > 0 ? fmt::format(",col={}", failure.place.column) : "";
  return fmt::format("::error file={},line={}{},title=wirebatch {}::{}\n", escaped(file, special_in_property),
                     failure.place.line > 0 ? failure.place.line : 1, column, name_of(failure.kind),
                     escaped(failure.message, special_in_message));
}

std::string github_annotations(std::string_view file, const BoardSummary& board) {
  std::string lines;
  for (const Failure& failure : board.first_failures) lines += github_annotation(file, failure);
  return lines;
}

}  // namespace wb
