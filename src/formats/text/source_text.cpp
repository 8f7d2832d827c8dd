#include "formats/text/source_text.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "formats/text/lines.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

constexpr std::size_t excerpt_reach = 60;  // Bytes of a long line shown on each side of the caret.
constexpr std::size_t milestone_spacing = 1024;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

std::size_t character_start(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && continues_character(text[offset])) --offset;
  return offset;
}

Place place_after(Place place, std::string_view text) {
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    place = {place.line + 1, 1};
    text.remove_prefix(end + 1);
  }
  place.column += static_cast<int>(character_count(text));
  return place;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw InputError("the file is UTF-16 but is cut short; save it again as UTF-8");
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const bool high = (at % 2 == 0) == big_endian;
    units[at / 2] |= static_cast<unsigned char>(bytes[at]) << (high ? 8 : 0);
  }
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    throw InputError("the file starts as UTF-16 but is not valid UTF-16; save it again as UTF-8");
  }
  return text;
}

// Most files are ASCII, and this loop is vectorised.
bool is_ascii(std::string_view text) {
  unsigned char all = 0;
  for (const char byte : text) all |= static_cast<unsigned char>(byte);
  return all < 0x80;
}

}  // namespace

SourceText::SourceText(std::string_view bytes) : text_(bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    converted_ = from_utf16(bytes.substr(2), bytes.front() == '\xfe');
    text_ = converted_;
  }
  while (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  if (is_ascii(text_)) return;
  const auto invalid = utf8::find_invalid(text_.begin(), text_.end());
  if (invalid != text_.end()) {
    fail(invalid - text_.begin(), fmt::format("byte 0x{:02X} is not UTF-8; save the file as UTF-8",
                                              static_cast<unsigned char>(*invalid)));
  }
}

void SourceText::mend_lone_returns() {
  for (auto at = text_.find('\r'); at != std::string_view::npos; at = text_.find('\r', at + 1)) {
    if (text_.substr(at + 1).starts_with('\n')) continue;
    if (text_.data() != converted_.data()) text_ = converted_ = std::string(text_);
    converted_[at] = '\n';
  }
}

Place SourceText::place_at(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  const std::size_t milestone = offset / milestone_spacing;
  while (milestones_.size() <= milestone) {
    const std::size_t last = (milestones_.size() - 1) * milestone_spacing;
    milestones_.push_back(place_after(milestones_.back(), text_.substr(last, milestone_spacing)));
  }
  return place_after(milestones_[milestone],
                     text_.substr(milestone * milestone_spacing, offset % milestone_spacing));
}

Problem SourceText::problem_at(std::size_t offset, std::string message) const {
  offset = std::min(offset, text_.size());
  const std::size_t start = line_start(text_, offset);
  std::size_t end = std::min(text_.find('\n', offset), text_.size());
  if (end > offset && text_[end - 1] == '\r') --end;

  const std::size_t from = std::max(start, character_start(text_, offset - std::min(offset, excerpt_reach)));
  const std::size_t to = std::clamp(character_start(text_, offset + excerpt_reach), offset, end);
  const std::string left = (from > start ? "..." : "") + printable(text_.substr(from, offset - from));
  const std::string right = printable(text_.substr(offset, to - offset)) + (to < end ? "..." : "");
  return {std::move(message), place_at(offset), left + right, static_cast<int>(character_count(left)) + 1};
}

void SourceText::fail(std::size_t offset, std::string message) const {
  throw InputError(problem_at(offset, std::move(message)));
}

std::size_t character_count(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

std::string quoted_character(std::string_view text, std::size_t offset) {
  const char* const first = text.data() + offset;
  const char* last = first;
  const std::uint32_t code = utf8::unchecked::next(last);
  const std::string shown = quoted_text({first, last});
  return code < 0x80 ? shown : fmt::format("{} (U+{:04X})", shown, code);
}

std::string quoted_text(std::string_view text) {
  const std::string_view shown = text.substr(0, character_start(text, excerpt_reach));
  return fmt::format("'{}{}'", printable(shown), shown.size() < text.size() ? "..." : "");
}

}  // namespace wb
