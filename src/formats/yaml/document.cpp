// Builds the tree from yaml-cpp's events, and refuses what yaml-cpp would drop without a word.
#include "formats/yaml/document.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <istream>
#include <vector>

#include "formats/text/lines.hpp"
#include "formats/yaml/errors.hpp"
#include "formats/yaml/input.hpp"
#include "formats/yaml/scalar_source.hpp"
#include "model/limits.hpp"

namespace wb::yaml {
namespace {

using Entry = Document::Entry;

Style style_of(std::string_view content, std::string_view tag) {
  if ((tag.size() > 1 && tag.front() == '!') || tag.ends_with(":binary")) return Style::tagged;
  if (content.starts_with('"') || content.starts_with('\'')) return Style::quoted;
  if (content.starts_with('|')) return Style::literal;
  return content.starts_with('>') ? Style::folded : Style::plain;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(const SourceText& source, const ReadHooks& hooks, std::vector<Lift> lifts)
      : source_(source),
        hooks_(hooks),
        text_(source.text()),
        lifts_(std::move(lifts)),
        input_(source, hooks, lifts_) {
    document_.source = &source;
  }

  Document build() {
    input_.sgetc();  // The first read may throw, and inside the parser's constructor that would leak.
    std::istream stream(&input_);
    stream.exceptions(std::ios::badbit);
    try {
      YAML::Parser parser(stream);
      while (parser.HandleNextDocument(*this)) {
      }
    } catch (const YAML::Exception& error) {
      reached_ = input_.source_offset(error.mark.pos);
      const std::size_t last_node = document_.entries.empty() ? 0 : document_.entries.back().offset;
      const std::size_t collection = open_.empty() ? 0 : document_.entries[open_.back().index].offset;
      throw InputError(explain(source_, {error.msg, reached_, last_node, collection}));
    }
    reached_ = text_.size();
    if (document_.entries.empty()) document_.entries.emplace_back();
    return std::move(document_);
  }

  // Whether the parser came to a lift without confirming it.
  bool lifted_wrongly() const { return confirmed_ < lifts_.size() && lifts_[confirmed_].mark <= reached_; }

 private:
  struct Open {
    std::uint32_t index = 0;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::int64_t values_before = 0;
    int block_indent = -1;  // -1 in brackets.
  };
  struct Anchor {
    std::uint32_t index = 0;
    std::int64_t values = 0;  // 0 until its node is complete.
  };

  void OnDocumentStart(const YAML::Mark& mark) override {
    document_start_ = reached_ = input_.source_offset(mark.pos);
    if (++documents_ > 1 && !text_.substr(document_start_).starts_with("---"))
      source_.fail(document_start_,
                   "this comes after the end of the board; remove it, or mend the indentation");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ > 1) return;  // A "---" at the end of a file loses nothing.
    const bool is_key = !open_.empty() && parent().kind == Kind::mapping && parent().size % 2 == 0;
    Entry& entry = add(Kind::null, mark);
    const std::size_t content =
        anchor == YAML::NullAnchor ? entry.offset : skip_properties(text_, entry.offset);
    point_at_source(entry, null_spelling(text_, content, is_key));
    // An item that is only a dash has the mark of what follows it.
    if (entry.size == 0 && !open_.empty() && parent().kind == Kind::list && open_.back().block_indent >= 0)
      entry.offset = start_in(text_, content_before(text_, entry.offset));
    complete_scalar(anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Entry& entry = add(tag.ends_with(":null") ? Kind::null : Kind::scalar, mark);
    if (restore_positions(value)) return;
    const std::size_t content = skip_properties(text_, entry.offset);
    entry.style = style_of(text_.substr(content), tag);
    if (entry.style != Style::tagged) entry.offset = content;
    store_text(entry, value);
    complete_scalar(anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Entry& entry = add(Kind::alias, mark);
    if (anchor >= anchors_.size() || anchors_[anchor].values == 0)
      source_.fail(entry.offset, "this alias is inside its own anchor, so it would contain itself");
    entry.link = anchors_[anchor].index;
    values_ += anchors_[anchor].values;
    expansion_ += anchors_[anchor].values;
    if (expansion_ > alias_expansion_limit) {
      source_.fail(entry.offset,
                   fmt::format("alias expansion is past the limit of {} values", alias_expansion_limit));
    }
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Kind::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Kind::mapping, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  Entry& parent() { return document_.entries[open_.back().index]; }
  std::uint32_t last_index() const { return document_.entries.size() - 1; }

  Entry& add(Kind kind, const YAML::Mark& mark) {
    if (documents_ > 1)
      source_.fail(document_start_, "a second document starts here; put each board in a file of its own");
    input_.note_progress();
    reached_ = input_.source_offset(mark.pos);
    if (!open_.empty()) {
      ++parent().size;
      // A block's own mark is that of its anchor, if it has one. Its first key shows the indentation.
      if (open_.back().block_indent >= 0 && parent().size == 1) open_.back().block_indent = mark.column;
    }
    return document_.entries.emplace_back(
        Entry{.kind = kind, .offset = static_cast<std::uint32_t>(reached_)});
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    const Entry& entry = add(kind, mark);
    if (open_.size() == limits::nesting) source_.fail(entry.offset, nesting_message());
    open_.push_back({last_index(), anchor, values_++, style == YAML::EmitterStyle::Block ? 0 : -1});
  }

  void close() {
    const Open closed = open_.back();
    parent().link = document_.entries.size();
    open_.pop_back();
    define(closed.anchor, {closed.index, values_ - closed.values_before});
  }

  void complete_scalar(YAML::anchor_t anchor) {
    const std::int64_t values = 1 + document_.entries.back().size / 64;
    values_ += values;
    if (anchor != YAML::NullAnchor) define(anchor, {last_index(), values});
  }

  void define(YAML::anchor_t anchor, Anchor definition) {
    if (anchor == YAML::NullAnchor) return;
    if (anchor >= anchors_.size()) anchors_.resize(anchor + 1);
    anchors_[anchor] = definition;
  }

  void point_at_source(Entry& entry, std::string_view part) const {
    entry.in_source = true;
    entry.link = start_in(text_, part);
    entry.size = part.size();
  }

  bool confirms_lift(Lift::Of of, std::size_t offset, std::string_view value) const {
    return confirmed_ < lifts_.size() && lifts_[confirmed_].of == of && lifts_[confirmed_].mark == offset &&
           trimmed(value) == Lift::stand_in;
  }

  // If the scalar just added is the stand-in for positions in the open list, puts them in its place.
  bool restore_positions(std::string_view value) {
    if (open_.empty() || parent().kind != Kind::list) return false;
    const auto of = open_.back().block_indent < 0 ? Lift::Of::flow_positions : Lift::Of::block_positions;
    if (!confirms_lift(of, document_.entries.back().offset, value)) return false;
    document_.entries.pop_back();
    --parent().size;
    for (std::string_view rest = lifts_[confirmed_++].text; !rest.empty();) {
      rest.remove_prefix(rest.find('['));
      const std::string_view position = rest.substr(0, rest.find(']') + 1);
      rest.remove_prefix(position.size());
      add_position(position);
      if (++parent().size % 4096 == 0 && hooks_.while_reading) hooks_.while_reading();
    }
    return true;
  }

  void add_position(std::string_view position) {
    const auto add_at = [&](Kind kind, std::string_view part) -> Entry& {
      ++values_;
      const std::uint32_t offset = start_in(text_, part);
      return document_.entries.emplace_back(Entry{.kind = kind, .offset = offset});
    };
    Entry& list = add_at(Kind::list, position);
    for (std::string_view rest = position.substr(1, position.size() - 2); !rest.empty(); ++list.size) {
      const std::size_t comma = std::min(rest.find(','), rest.size());
      const std::string_view number = trimmed(rest.substr(0, comma));
      point_at_source(add_at(Kind::scalar, number), number);
      rest.remove_prefix(std::min(comma + 1, rest.size()));
    }
    list.link = document_.entries.size();
  }

  void store_text(Entry& entry, std::string_view value) {
    if (confirms_lift(Lift::Of::picture, entry.offset, value)) {
      point_at_source(entry, lifts_[confirmed_++].text);
      return;
    }
    const bool quoted = entry.style == Style::quoted;
    const std::string_view written = text_.substr(entry.offset + quoted, value.size());
    if (written == value) {
      point_at_source(entry, written);
      return;
    }
    if (quoted && !open_.empty() && open_.back().block_indent >= 0 &&
        swallows_entries(text_, entry.offset, open_.back().block_indent)) {
      source_.fail(entry.offset, "this quote is not closed before the next key; add the closing quote");
    }
    entry.link = document_.decoded.size();
    document_.decoded += with_escapes_mended(value);
    entry.size = document_.decoded.size() - entry.link;
  }

  const SourceText& source_;
  const ReadHooks& hooks_;
  std::string_view text_;
  std::vector<Lift> lifts_;
  std::size_t confirmed_ = 0;
  Input input_;
  Document document_;
  std::vector<Open> open_;
  std::vector<Anchor> anchors_;
  std::int64_t values_ = 0;  // So far, with aliases expanded.
  std::int64_t expansion_ = 0;
  int documents_ = 0;
  std::size_t document_start_ = 0;
  std::size_t reached_ = 0;
};

// Nearly every node comes with one of these marks, and yaml-cpp keeps a little for each block besides.
std::int64_t estimated_tree_bytes(std::string_view text) {
  const auto marks = std::count_if(text.begin(), text.end(), [](char byte) {
    return byte == ',' || byte == '[' || byte == ':' || byte == '\n';
  });
  return marks * static_cast<std::int64_t>(sizeof(Entry) * 3 / 2);
}

}  // namespace

Document parse(const SourceText& source, const ReadHooks& hooks) {
  constexpr std::size_t large_text = std::size_t{1} << 20;
  if (hooks.before_allocating && source.text().size() > large_text)
    hooks.before_allocating(estimated_tree_bytes(source.text()));

  TreeBuilder builder(source, hooks, find_lifts(source.text()));
  try {
    Document document = builder.build();
    if (!builder.lifted_wrongly()) return document;
  } catch (const InputError&) {
    if (!builder.lifted_wrongly()) throw;
  }
  // What was lifted was part of some other text, such as a description.
  return TreeBuilder(source, hooks, {}).build();
}

}  // namespace wb::yaml
