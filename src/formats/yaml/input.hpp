// The text as yaml-cpp gets to see it: a stream over the source with a few stretches replaced.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

#include "formats/board/read_hooks.hpp"
#include "formats/text/source_text.hpp"
#include "formats/yaml/lifts.hpp"

namespace wb::yaml {

bool is_comment_or_blank(std::string_view line);

// The last line before `offset`, or part of one, that is neither; trimmed.
std::string_view content_before(std::string_view text, std::size_t offset);

// Where the '{' is if the whole document is in braces, as JSON is; otherwise npos.
std::size_t opening_brace(std::string_view text);

class Input : public std::streambuf {
 public:
  // yaml-cpp holds back the tokens of a bracketed collection that could turn out to be a key, at a cost
  // for each bracket and comma.
  static constexpr std::int64_t held_mark_bytes = 300;
  static constexpr std::int64_t held_marks_limit = 4'000'000;
  static constexpr std::int64_t held_depth_limit = 100'000;

  Input(const SourceText& source, const ReadHooks& hooks, const std::vector<Lift>& lifts);

  // The offset in the source of a position in this stream.
  std::size_t source_offset(int position) const;

  // Call on each event of the parser.
  void note_progress() { held_ = {}; }

 private:
  struct Piece {
    std::size_t position = 0;  // In the stream.
    std::size_t offset = 0;    // In the source.
    std::size_t size = 0;
    std::string replacement;  // Empty for a stretch of the source itself.
  };
  struct Held {
    bool stalled = false;
    std::int64_t marks = 0;
    std::int64_t depth = 0;
  };

  void replace(std::size_t from, std::size_t to, std::string replacement);
  void mend_lines(std::size_t until);
  void join_surrogate_pairs();
  int_type underflow() override;
  void refuse_end_marks(std::string_view chunk) const;
  void bound_held_tokens(std::string_view chunk);

  const SourceText& source_;
  const ReadHooks& hooks_;
  std::vector<Piece> pieces_;
  std::size_t size_ = 0;         // Of the pieces so far.
  std::size_t source_used_ = 0;  // By the pieces so far.
  std::size_t next_piece_ = 0;
  std::size_t chunk_position_ = 0;
  std::size_t position_ = 0;  // Of the end of the chunk.
  Held held_;
  std::int64_t marks_announced_ = 0;
  std::array<char, 4096> chunk_;
};

}  // namespace wb::yaml
