#include "formats/yaml/errors.hpp"

#include <fmt/core.h>
#include <yaml-cpp/exceptions.h>

#include <optional>

#include "formats/text/lines.hpp"
#include "formats/yaml/input.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace wb::yaml {
namespace {

namespace complaint = YAML::ErrorMsg;

// The quote that is never closed is the last of its kind, and stands where a value starts.
std::size_t open_quote(std::string_view text, std::size_t last_node) {
  std::size_t found = text.size();
  for (const char quote : {'"', '\''}) {
    const std::size_t at = text.rfind(quote);
    if (at == std::string_view::npos || at < last_node) continue;
    if (at == 0 || std::string_view(" \t\n[{,:").find(text[at - 1]) != std::string_view::npos)
      found = std::min(found, at);
  }
  return found == text.size() ? last_node : found;
}

Problem unclosed_brackets(const SourceText& source, const SyntaxError& error, char closing) {
  if (error.offset >= source.text().size())
    return source.problem_at(error.collection,
                             fmt::format("this bracket is never closed; add '{}'", closing));
  const std::string_view text = source.text();
  if ((text[error.offset] == '[' || text[error.offset] == '{') && error.offset > 0 &&
      std::string_view(" \t\n]}").find(text[error.offset - 1]) == std::string_view::npos) {
    return source.problem_at(error.offset,
                             "a bracket cannot be part of bare text here; put the text in quotes, "
                             "or a space after a key's ':'");
  }
  return source.problem_at(
      error.offset, fmt::format("a ',' or the '{}' that closes the bracket of line {} is missing before this",
                                closing, source.place_at(error.collection).line));
}

bool is_key_without_colon(std::string_view line) {
  return !line.empty() && lower_case(line.front()) >= 'a' && lower_case(line.front()) <= 'z' &&
         line.find(": ") == std::string_view::npos && !line.ends_with(':');
}

// Such a key runs on into the next line, where yaml-cpp then stops at the ':'.
std::optional<std::string_view> key_without_colon(std::string_view text, const SyntaxError& error) {
  const std::size_t start = line_start(text, error.offset);
  std::string_view rest = text.substr(start);
  std::string_view line = trimmed(take_line(rest));
  if (error.message == complaint::MAP_VALUE) {
    line = content_before(text, start);
  } else if (error.message != complaint::END_OF_MAP) {
    return std::nullopt;
  }
  if (start_in(text, line) < error.last_node || !is_key_without_colon(line)) return std::nullopt;
  return line;
}

Problem missing_colon(const SourceText& source, std::string_view line) {
  const std::string message = "a key needs a colon and a space after it, as in 'rows: 5'";
  const std::size_t start = start_in(source.text(), line);
  const std::size_t foreign = first_non_ascii(line);
  if (foreign == line.size()) return source.problem_at(start, message);
  return source.problem_at(start + foreign,
                           fmt::format("{}; this character is {}", message, quoted_character(line, foreign)));
}

std::string reworded(std::string_view message) {
  if (message == complaint::MAP_VALUE)
    return "a ':' is not expected here; check the indentation, that each key has ': ' after it, and that "
           "text "
           "with ': ' in it is in quotes";
  if (message == complaint::END_OF_MAP || message == complaint::END_OF_SEQ ||
      message == complaint::BLOCK_ENTRY)
    return "this does not fit with what comes before it; check the indentation, commas and quotes";
  if (message == complaint::FLOW_END)
    return "this bracket closes none that is open; check that brackets pair up";
  if (message.starts_with(complaint::UNKNOWN_ANCHOR) || message == complaint::ALIAS_NOT_FOUND)
    return "this alias has no anchor before it; if it is text that starts with '*', put it in quotes";
  if (message.starts_with(complaint::INVALID_ESCAPE) || message == complaint::INVALID_HEX)
    return "a backslash in double quotes starts an escape, and this is none; use single quotes";
  if (message == complaint::UNKNOWN_TOKEN)
    return "a value cannot start with this character; put it in quotes";
  return fmt::format("this is not valid YAML: {}", printable(message));
}

}  // namespace

Problem explain(const SourceText& source, const SyntaxError& error) {
  const std::string_view text = source.text();
  if (error.message == complaint::EOF_IN_SCALAR || error.message == complaint::DOC_IN_SCALAR) {
    return source.problem_at(open_quote(text.substr(0, error.offset), error.last_node),
                             "this quote is never closed; add the closing quote");
  }
  if (error.message == complaint::END_OF_SEQ_FLOW) return unclosed_brackets(source, error, ']');
  if (error.message == complaint::END_OF_MAP_FLOW) return unclosed_brackets(source, error, '}');

  const std::size_t start = line_start(text, error.offset);
  const std::size_t indent_end = start + indent_of(text.substr(start));
  if (text.substr(indent_end).starts_with('\t'))
    return source.problem_at(indent_end, "a tab cannot indent a line in YAML; use spaces");
  if (text.substr(indent_end).starts_with("```"))
    return source.problem_at(indent_end, "this is a Markdown code fence, not YAML; remove the line");
  for (const std::string_view marker : {"<<<<<<< ", ">>>>>>> "}) {
    const std::size_t at = text.find(marker);
    if (at != std::string_view::npos && at == line_start(text, at))
      return source.problem_at(at, "this is the marker of a merge conflict; resolve the conflict");
  }
  if (const auto key = key_without_colon(text, error)) return missing_colon(source, *key);
  return source.problem_at(error.offset, reworded(error.message));
}

std::string nesting_message() {
  return fmt::format("the nesting of lists and mappings is deeper than the limit of {}", limits::nesting);
}

}  // namespace wb::yaml
