// A file's bytes as UTF-8 text, and errors that point into it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"

namespace wb {

class SourceText {
 public:
  // Takes UTF-8, with or without a byte-order mark, and UTF-16 with one; throws InputError on anything else.
  // UTF-8 is not copied, so the bytes must outlive this object.
  explicit SourceText(std::string_view bytes);
  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

  std::string_view text() const { return text_; }

  // Turns each CR that no LF follows into LF. Offsets stay the same.
  void mend_lone_returns();

  // Offsets count bytes of text().
  Place place_at(std::size_t offset) const;
  Problem problem_at(std::size_t offset, std::string message) const;
  [[noreturn]] void fail(std::size_t offset, std::string message) const;

 private:
  std::string converted_;
  std::string_view text_;
  mutable std::vector<Place> milestones_{{1, 1}};  // Places at even distances, as far as was asked for.
};

// The number of characters in valid UTF-8.
std::size_t character_count(std::string_view text);

// The character that starts at `offset` of valid UTF-8, quoted for a message: '?', '\t', '×' (U+00D7).
std::string quoted_character(std::string_view text, std::size_t offset);

// A user's text for a message: in quotes, on one line, and cut if it is long.
std::string quoted_text(std::string_view text);

}  // namespace wb
