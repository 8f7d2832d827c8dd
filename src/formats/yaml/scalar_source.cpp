#include "formats/yaml/scalar_source.hpp"

#include <utf8.h>

#include "formats/text/lines.hpp"

namespace wb::yaml {
namespace {

// The quoted text at the start of `text`, up to its closing quote.
std::string_view quoted_span(std::string_view text) {
  const char quote = text.front();
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const bool escapes = quote == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
    if (escapes) {
      ++at;
    } else if (text[at] == quote) {
      break;
    }
  }
  return text.substr(0, at);
}

}  // namespace

std::size_t skip_properties(std::string_view text, std::size_t offset) {
  for (int property = 0; property < 2; ++property) {
    if (offset >= text.size() || (text[offset] != '&' && text[offset] != '!')) break;
    offset = text.find_first_not_of(" \t\r\n", text.find_first_of(" \t\r\n,]}", offset));
  }
  return std::min(offset, text.size());
}

std::string_view null_spelling(std::string_view text, std::size_t offset, bool is_key) {
  text.remove_prefix(offset);
  for (const std::string_view word : {"null", "Null", "NULL", "~"}) {
    if (!text.starts_with(word)) continue;
    // An empty value has the mark of the key after it, and that key may start with one of these words.
    const std::size_t next = text.find_first_not_of(" \t", word.size());
    const bool stands_alone = next == std::string_view::npos ||
                              std::string_view("\r\n#,]}").find(text[next]) != std::string_view::npos;
    if (is_key || stands_alone) return text.substr(0, word.size());
  }
  return text.substr(0, 0);
}

bool swallows_entries(std::string_view text, std::size_t offset, std::size_t indent) {
  for (std::string_view rest = lines_after(quoted_span(text.substr(offset)), 0); !rest.empty();) {
    std::string_view line = take_line(rest);
    if (indent_of(line) > indent) continue;
    const std::string_view word = take_word(line);
    if (word == "-" || word.ends_with(':')) return true;
  }
  return false;
}

std::string with_escapes_mended(std::string_view value) {
  std::string mended;
  for (const auto* at = value.begin(); at != value.end();) {
    const auto* const invalid = utf8::find_invalid(at, value.end());
    mended.append(at, invalid);
    if (invalid == value.end()) break;
    utf8::append(static_cast<unsigned char>(*invalid), std::back_inserter(mended));
    at = invalid + 1;
  }
  return mended;
}

}  // namespace wb::yaml
