#include "formats/sexpr/tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/text/lines.hpp"
#include "formats/text/source_text.hpp"
#include "model/limits.hpp"

namespace wb::sexpr {
namespace {

class Parser {
 public:
  Parser(std::string_view text, Dialect& dialect, std::vector<Node>& nodes)
      : text_(text), dialect_(dialect), nodes_(nodes) {}

  std::size_t at() const { return at_; }

  // False at the end of the text.
  bool find_item(std::string_view keyword = "") {
    bool starts_line = at_ == 0;
    for (; at_ < text_.size(); ++at_) {
      const char byte = text_[at_];
      if (byte == '#' && starts_line && dialect_.has_comments(keyword)) {
        at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
      } else if (!is_space(byte)) {
        return true;
      }
      starts_line |= byte == '\n';
    }
    return false;
  }

  // Of the list that starts here.
  std::string_view peek_keyword() const {
    std::size_t first = at_ + 1;
    while (first < text_.size() && is_space(text_[first])) ++first;
    if (ends_word(text_, first)) return "";
    return text_.substr(first, dialect_.word_end(text_, first, "") - first);
  }

  void read_list(int depth, bool is_kept) {
    const std::size_t open = at_;
    const std::size_t index = nodes_.size();
    if (depth > limits::nesting)
      throw ErrorAt(open, fmt::format("lists are nested more than {} deep", limits::nesting));
    const std::string_view keyword = peek_keyword();
    at_ = keyword.empty() ? open + 1 : end_in(text_, keyword);
    if (is_kept) add(open, open);
    if (is_kept && !keyword.empty()) add(start_in(text_, keyword), at_);
    const bool keeps_items = is_kept && !dialect_.passes_over(keyword);
    while (true) {
      if (!find_item(keyword))
        throw ErrorAt(open, label_of(keyword) + " is never closed; is the file cut short?");
      if (text_[at_] == ')') break;
      if (text_[at_] == '(') {
        read_list(depth + 1, keeps_items);
        continue;
      }
      const std::size_t first = std::exchange(at_, dialect_.word_end(text_, at_, keyword));
      if (keeps_items) add(first, at_);
    }
    ++at_;
    if (!is_kept) return;
    nodes_[index].end = static_cast<std::uint32_t>(at_);
    nodes_[index].size = static_cast<std::uint32_t>(nodes_.size() - index);
  }

 private:
  void add(std::size_t begin, std::size_t end) {
    if (nodes_.size() == most_items)
      throw ErrorAt(begin, fmt::format("the file has more than {} items", most_items));
    nodes_.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
  }

  std::string_view text_;
  Dialect& dialect_;
  std::vector<Node>& nodes_;
  std::size_t at_ = 0;
};

}  // namespace

Tree::Tree(std::string_view text, Dialect& dialect, std::string_view keyword, std::string_view kind)
    : text_(text) {
  Parser parser(text, dialect, nodes_);
  if (!parser.find_item() || text[parser.at()] != '(' || !is_keyword(parser.peek_keyword(), keyword))
    throw ErrorAt(parser.at(), fmt::format("not a {} file, which starts with '({}'", kind, keyword));
  parser.read_list(1, true);
  if (parser.find_item()) {
    throw ErrorAt(parser.at(),
                  fmt::format("text after the end of {}; is there a ')' too many?", label_of(keyword)));
  }
}

Tree::Tree(std::string_view text, Dialect& dialect) : text_(text) {
  Parser parser(text, dialect, nodes_);
  while (parser.find_item()) {
    if (text[parser.at()] != '(') throw ErrorAt(parser.at(), "expected '('; is there a ')' too many?");
    parser.read_list(1, true);
  }
}

std::vector<Item> Tree::lists() const {
  std::vector<Item> found;
  for (std::size_t i = 0; i < nodes_.size(); i += nodes_[i].size)
    found.emplace_back(text_.data(), &nodes_[i]);
  return found;
}

std::optional<Item> Item::find(std::string_view wanted) const {
  for (const Item item : *this) {
    if (item.keyword() == wanted) return item;
  }
  return std::nullopt;
}

std::vector<Item> Item::all(std::string_view wanted) const {
  std::vector<Item> found;
  for (const Item item : *this) {
    if (item.keyword() == wanted) found.push_back(item);
  }
  return found;
}

Item Item::need(std::string_view wanted) const {
  const std::optional<Item> found = find(wanted);
  if (!found) fail(fmt::format("{} lacks {}", label(), label_of(wanted)));
  return *found;
}

std::optional<Item> Item::find_word(std::size_t index) const {
  for (const Item item : *this) {
    if (!item.is_list() && index-- == 0) return item;
  }
  return std::nullopt;
}

Item Item::word(std::size_t index, std::string_view meaning) const {
  const std::optional<Item> found = find_word(index);
  if (!found) fail(fmt::format("{} lacks {}", label(), meaning));
  return *found;
}

bool Item::has_word(std::string_view wanted) const {
  for (const Item item : *this) {
    if (item.written() == wanted) return true;
  }
  return false;
}

std::string Item::label() const { return label_of(keyword()); }

std::string label_of(std::string_view keyword) {
  const std::string quoted = quoted_text(keyword);
  return fmt::format("({} ...)", quoted.substr(1, quoted.size() - 2));
}

}  // namespace wb::sexpr
