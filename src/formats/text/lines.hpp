// Text as lines and words. Every result is a view of the text given.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace wb {

inline bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes `prefix` from `text` if it starts with it.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes the first line from `text` and returns it without its line end.
inline std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// Removes the first word from `text`. Empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  const auto* const first = std::find_if_not(text.begin(), text.end(), is_blank);
  const auto* const last = std::find_if(first, text.end(), is_blank);
  text = {last, text.end()};
  return {first, last};
}

inline std::size_t line_start(std::string_view text, std::size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

// The text after the line that holds `offset`.
inline std::string_view lines_after(std::string_view text, std::size_t offset) {
  text.remove_prefix(offset);
  take_line(text);
  return text;
}

// Removes the last line from `text`, even an empty one, and returns it.
inline std::string_view take_last_line(std::string_view& text) {
  const std::size_t start = line_start(text, text.size());
  const std::string_view line = text.substr(start);
  text = text.substr(0, start == 0 ? 0 : start - 1);
  return line;
}

inline std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

// Where `part`, a view of `text`, starts and ends in it.
inline std::size_t start_in(std::string_view text, std::string_view part) {
  return part.data() - text.data();
}
inline std::size_t end_in(std::string_view text, std::string_view part) {
  return start_in(text, part) + part.size();
}

// The size of the text if there is none.
inline std::size_t first_non_ascii(std::string_view text) {
  return std::ranges::find_if(text, [](char byte) { return (byte & 0x80) != 0; }) - text.begin();
}

inline char lower_case(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte;
}

// Whether `text` is `keyword`, which is in lower case, in any letter case.
inline bool is_keyword(std::string_view text, std::string_view keyword) {
  return std::equal(text.begin(), text.end(), keyword.begin(), keyword.end(),
                    [](char written, char wanted) { return lower_case(written) == wanted; });
}

}  // namespace wb
