// One YAML document as a compact tree, 16 bytes a node, in which every node knows its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "formats/board/read_hooks.hpp"
#include "formats/text/source_text.hpp"

namespace wb::yaml {

// How many values all the aliases of a document may stand for. Text counts a value for each 64 bytes.
inline constexpr std::int64_t alias_expansion_limit = 20'000'000;

enum class Kind : std::uint8_t { null, scalar, list, mapping, alias };

enum class Style : std::uint8_t {
  plain,
  quoted,
  literal,  // A `|` block.
  folded,   // A `>` block.
  tagged,   // With a tag that changes its meaning, such as !include or !!binary.
};

// Nodes are stored in the order of the text: a collection is followed by all that it holds.
struct Document {
  struct Entry {
    Kind kind = Kind::null;
    Style style = Style::plain;
    bool in_source = false;  // Otherwise the text is in `decoded`.
    std::uint32_t offset = 0;
    std::uint32_t link = 0;  // Where a text starts, the entry after a collection, or an alias's target.
    std::uint32_t size = 0;  // Bytes of text, or children.
  };

  const SourceText* source = nullptr;
  std::deque<Entry> entries;
  std::string decoded;
};

// Throws InputError unless the text is exactly one well-formed document.
Document parse(const SourceText& source, const ReadHooks& hooks);

// A view of a node, with aliases followed.
class Node {
 public:
  class Iterator {
   public:
    Iterator(const Document& document, std::uint32_t index) : document_(&document), index_(index) {}
    Node operator*() const { return {*document_, index_}; }
    Iterator& operator++() {
      const Document::Entry& entry = document_->entries[index_];
      index_ = entry.kind == Kind::list || entry.kind == Kind::mapping ? entry.link : index_ + 1;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Document* document_;
    std::uint32_t index_;
  };

  Node(const Document& document, std::uint32_t index)
      : document_(&document), index_(index), entry_(&document.entries[index]) {
    if (entry_->kind != Kind::alias) return;
    index_ = entry_->link;
    entry_ = &document.entries[index_];
  }

  Kind kind() const { return entry_->kind; }
  Style style() const { return entry_->style; }
  const SourceText& source() const { return *document_->source; }
  std::size_t offset() const { return entry_->offset; }
  Place place() const { return source().place_at(offset()); }
  [[noreturn]] void fail(std::string message) const { source().fail(offset(), std::move(message)); }

  // Of a scalar, or of a null as it is spelled. The rows of a `map: |` block keep their indentation.
  std::string_view text() const {
    return (entry_->in_source ? source().text() : document_->decoded).substr(entry_->link, entry_->size);
  }
  // Whether text() is a view of the source, so that a message can point into it.
  bool text_is_in_source() const { return entry_->in_source; }

  // Of a collection. A mapping's children are its keys and values in turn.
  std::size_t size() const { return entry_->size; }
  Iterator begin() const { return {*document_, index_ + 1}; }
  Iterator end() const { return {*document_, entry_->link}; }

 private:
  const Document* document_;
  std::uint32_t index_;
  const Document::Entry* entry_;
};

}  // namespace wb::yaml
