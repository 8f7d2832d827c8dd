#include "formats/yaml/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "formats/text/lines.hpp"
#include "formats/yaml/errors.hpp"

namespace wb::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

// The value of an escape such as \ud83d at the start of the text; otherwise 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit;
}

}  // namespace

bool is_comment_or_blank(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.starts_with('#');
}

std::string_view content_before(std::string_view text, std::size_t offset) {
  for (std::string_view before = text.substr(0, offset); !before.empty();) {
    const std::string_view line = take_last_line(before);
    if (!is_comment_or_blank(line)) return trimmed(line);
  }
  return text.substr(0, 0);
}

std::size_t opening_brace(std::string_view text) {
  bool started = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (is_comment_or_blank(line)) continue;
    if (line == "---" && !std::exchange(started, true)) continue;
    return trimmed(line).starts_with('{') ? start_in(text, trimmed(line)) : npos;
  }
  return npos;
}

Input::Input(const SourceText& source, const ReadHooks& hooks, const std::vector<Lift>& lifts)
    : source_(source), hooks_(hooks) {
  const std::string_view text = source.text();
  if (const std::size_t brace = opening_brace(text); brace != npos) {
    replace(0, brace, "--- ");  // After this the braces cannot be a key, so yaml-cpp streams what is in them.
    join_surrogate_pairs();
  } else {
    for (const Lift& lift : lifts) {
      mend_lines(start_in(text, lift.text));
      replace(start_in(text, lift.text), end_in(text, lift.text), std::string(Lift::stand_in));
    }
    mend_lines(text.size());
  }
  replace(text.size(), text.size(), "\n#");  // Without it, a quote that is never closed passes unnoticed.
}

void Input::replace(std::size_t from, std::size_t to, std::string replacement) {
  if (from > source_used_) pieces_.push_back({size_, source_used_, from - source_used_, {}});
  size_ += from - source_used_;
  const std::size_t size = replacement.size();
  pieces_.push_back({size_, from, size, std::move(replacement)});
  size_ += size;
  source_used_ = to;
}

// Two things are valid YAML that yaml-cpp refuses: a blank line with a tab in it, and a number in a list as
// PyYAML's block styles write it.
void Input::mend_lines(std::size_t until) {
  const std::string_view text = source_.text();
  for (std::string_view rest = text.substr(source_used_, until - source_used_); !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t end = end_in(text, line);
    if (trimmed(line).empty() && line.find('\t') != npos) {
      replace(start_in(text, line), end, " ");
    } else if (line.ends_with("- !!int |-") || line.ends_with("- !!int >-")) {
      replace(end - std::string_view("!!int |-").size(), end, "|-");
    }
  }
}

// JSON writes a character past U+FFFF as two escapes, which yaml-cpp refuses.
void Input::join_surrogate_pairs() {
  const std::string_view text = source_.text();
  for (std::size_t at = text.find('\\', source_used_); at != npos; at = text.find('\\', at + 2)) {
    const unsigned high = escaped_unit(text.substr(at));
    if ((high & 0xfc00) != 0xd800) continue;
    const unsigned low = escaped_unit(text.substr(at + 6));
    if ((low & 0xfc00) != 0xdc00) continue;
    replace(at, at + 12, fmt::format("\\U{:08x}", 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff)));
  }
}

std::size_t Input::source_offset(int position) const {
  const std::size_t wanted = std::max(position, 0);
  const Piece& piece = *std::prev(std::partition_point(
      pieces_.begin(), pieces_.end(), [&](const Piece& candidate) { return candidate.position <= wanted; }));
  return piece.offset + (piece.replacement.empty() ? wanted - piece.position : 0);
}

Input::int_type Input::underflow() {
  if (hooks_.while_reading) hooks_.while_reading();
  chunk_position_ = position_;
  std::size_t filled = 0;
  while (filled < chunk_.size() && next_piece_ < pieces_.size()) {
    const Piece& piece = pieces_[next_piece_];
    const std::string_view bytes =
        piece.replacement.empty() ? source_.text().substr(piece.offset, piece.size) : piece.replacement;
    const std::size_t copied =
        bytes.copy(&chunk_[filled], chunk_.size() - filled, position_ - piece.position);
    filled += copied;
    position_ += copied;
    if (position_ == piece.position + piece.size) ++next_piece_;
  }
  if (filled == 0) return traits_type::eof();
  refuse_end_marks({chunk_.data(), filled});
  bound_held_tokens({chunk_.data(), filled});
  setg(chunk_.data(), chunk_.data(), chunk_.data() + filled);
  return traits_type::to_int_type(chunk_.front());
}

// yaml-cpp takes byte 4 for the end of the file, and guesses an encoding from a byte 0.
void Input::refuse_end_marks(std::string_view chunk) const {
  const std::size_t at = std::min(chunk.find('\0'), chunk.find('\4'));
  if (at == npos) return;
  source_.fail(source_offset(static_cast<int>(chunk_position_ + at)),
               fmt::format("the control character {} is not text; save the file as UTF-8",
                           quoted_character(chunk, at)));
}

void Input::bound_held_tokens(std::string_view chunk) {
  if (!std::exchange(held_.stalled, true)) return;
  for (const char byte : chunk) {
    const bool opens = byte == '[' || byte == '{';
    held_.marks += opens || byte == ',';
    held_.depth += opens - (byte == ']' || byte == '}');
  }
  const std::size_t offset = source_offset(static_cast<int>(chunk_position_));
  if (held_.depth > held_depth_limit) source_.fail(offset, nesting_message());
  if (held_.marks > held_marks_limit) {
    source_.fail(offset,
                 fmt::format("brackets that start a line or a list item hold more than the limit of {} "
                             "commas and brackets; start them right after their key, as in 'pins: ['",
                             held_marks_limit));
  }
  constexpr std::int64_t step = 50'000;
  if (hooks_.before_allocating && held_.marks > marks_announced_ + step) {
    marks_announced_ += step;
    hooks_.before_allocating(step * held_mark_bytes);
  }
}

}  // namespace wb::yaml
