#include "formats/board/net_count.hpp"

#include <fmt/core.h>

#include "formats/text/lines.hpp"
#include "formats/yaml/input.hpp"
#include "model/limits.hpp"

namespace wb {
namespace {

// The text after the key, or nothing.
std::string_view after_nets_key(std::string_view text) {
  if (yaml::opening_brace(text) != std::string_view::npos) {
    const std::string_view key = "\"nets\":";
    const std::size_t at = text.find(key);
    return at == std::string_view::npos ? "" : text.substr(at + key.size());
  }
  const std::string_view key = "nets:";
  for (std::string_view rest = text; !rest.empty(); take_line(rest)) {
    if (is_keyword(rest.substr(0, key.size()), key)) return rest.substr(key.size());
  }
  return "";
}

std::int64_t count_dashes(std::string_view lines) {
  std::int64_t count = 0;
  std::size_t list_indent = 0;
  while (!lines.empty() && count <= limits::nets) {
    const std::string_view line = take_line(lines);
    if (yaml::is_comment_or_blank(line)) continue;
    const std::size_t indent = indent_of(line);
    if (count > 0 && indent > list_indent) continue;
    if (indent < list_indent || line[indent] != '-') break;
    list_indent = indent;
    ++count;
  }
  return count;
}

// Stops at anything that may hide a bracket.
std::int64_t count_braces(std::string_view list) {
  std::int64_t count = 0;
  int depth = 0;
  bool quoted = false;
  for (const char byte : list) {
    if (byte == '\\' || (!quoted && (byte == '\'' || byte == '#'))) break;
    quoted = quoted != (byte == '"');
    if (quoted) continue;
    count += depth == 1 && byte == '{';
    depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    if (depth == 0 || count > limits::nets) break;
  }
  return count;
}

}  // namespace

void refuse_too_many_nets(const SourceText& source) {
  if (source.text().size() <= limits::nets) return;
  const std::string_view value = after_nets_key(source.text());
  const std::int64_t count =
      trimmed(value).starts_with('[') ? count_braces(trimmed(value)) : count_dashes(value);
  if (count > limits::nets) source.fail(start_in(source.text(), value), too_many_nets_message());
}

std::string too_many_nets_message() {
  return fmt::format("the board has more nets than the limit of {}; split it into several boards",
                     limits::nets);
}

}  // namespace wb
