#include "formats/specctra/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/text/source_text.hpp"
#include "model/limits.hpp"

namespace wb::specctra {
namespace {

constexpr int most_items = 10'000'000;

bool is_blank(char byte) { return static_cast<unsigned char>(byte) <= ' '; }

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  List document(std::string_view keyword, std::string_view kind) {
    skip_blanks_and_comments();
    const std::string wrong_kind =
        fmt::format("not a Specctra {} file, which starts with '({}'", kind, keyword);
    if (at_end() || text_[at_] != '(') throw ErrorAt(at_, wrong_kind);
    List root = open_list();
    if (root.keyword != keyword) root.fail(wrong_kind);
    read_items(root, 1);
    skip_blanks_and_comments();
    if (!at_end())
      throw ErrorAt(at_, fmt::format("text after the end of {}; is there a ')' too many?", root.label()));
    return root;
  }

 private:
  bool at_end() const { return at_ >= text_.size(); }
  bool ends_word(std::size_t at) const {
    return at >= text_.size() || is_blank(text_[at]) || text_[at] == '(' || text_[at] == ')';
  }

  // True if a new line began.
  bool skip_blanks() {
    bool new_line = at_ == 0;
    for (; !at_end() && is_blank(text_[at_]); ++at_) new_line |= text_[at_] == '\n';
    return new_line;
  }

  void skip_blanks_and_comments() {
    while (skip_blanks() && !at_end() && text_[at_] == '#')
      at_ = std::min(text_.find('\n', at_), text_.size());
  }

  List open_list() {
    List list{.offset = at_++};
    skip_blanks();
    if (!ends_word(at_)) list.keyword = lower_case(read_word().text);
    if (list.keyword == "string_quote") {
      skip_blanks();
      if (!ends_word(at_)) quotes_ = text_.substr(at_++, 1);
    }
    return list;
  }

  void read_items(List& list, int depth) {
    if (depth > limits::nesting)
      list.fail(fmt::format("lists are nested more than {} deep", limits::nesting));
    // A name may start with '#', and long lists of names are wrapped.
    const bool holds_names = list.keyword == "pins" || list.keyword == "class";
    while (true) {
      if (holds_names) {
        skip_blanks();
      } else {
        skip_blanks_and_comments();
      }
      if (at_end()) list.fail(list.label() + " is never closed; is the file cut short?");
      if (text_[at_] == ')') break;
      if (++items_ > most_items)
        throw ErrorAt(at_, fmt::format("the file has more than {} items", most_items));
      if (text_[at_] == '(') {
        read_items(list.lists.emplace_back(open_list()), depth + 1);
      } else {
        list.words.push_back(read_word());
      }
    }
    ++at_;
  }

  // Either half of a pin reference may have quotes of its own. Elsewhere in a word, a quote is a character.
  Word read_word() {
    Word word{.offset = at_};
    while (!ends_word(at_)) {
      const bool may_open = at_ == word.offset || text_[at_ - 1] == '-';
      if (!may_open || quotes_.find(text_[at_]) == std::string_view::npos) {
        word.text += text_[at_++];
        continue;
      }
      if (!word.text.empty()) word.hyphen = word.text.size() - 1;
      word.text += read_quoted();
      if (!ends_word(at_)) word.hyphen = word.text.size();
    }
    return word;
  }

  // The format has no escapes, so exporters write a quote inside quotes as it is.
  std::string_view read_quoted() {
    const std::size_t open = at_;
    for (++at_; !at_end() && text_[at_] != '\n'; ++at_) {
      if (text_[at_] == text_[open] && (ends_word(at_ + 1) || text_[at_ + 1] == '-')) {
        ++at_;
        return text_.substr(open + 1, at_ - open - 2);
      }
    }
    throw ErrorAt(open, "this quote is not closed on its line");
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int items_ = 0;
  std::string_view quotes_ = "\"'";  // Until the file chooses one.
};

}  // namespace

bool Word::is(std::string_view keyword) const { return lower_case(text) == keyword; }

double Word::number() const {
  const char* const last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) {
    const bool has_comma = text.find(',') != std::string::npos;
    fail(fmt::format("expected a number, found {}{}", quoted_text(text),
                     has_comma ? "; export with a decimal point, not a comma" : ""));
  }
  return value;
}

Lists List::all(std::initializer_list<std::string_view> keywords) const {
  Lists found;
  for (const List& list : lists) {
    if (std::find(keywords.begin(), keywords.end(), list.keyword) == keywords.end()) continue;
    list.was_read = true;
    found.emplace_back(list);
  }
  return found;
}

const List* List::find(std::string_view wanted) const {
  const Lists found = all(wanted);
  return found.empty() ? nullptr : &found.front().get();
}

const Word& List::word(std::size_t index, std::string_view meaning) const {
  if (index >= words.size()) fail(fmt::format("{} lacks {}", label(), meaning));
  return words[index];
}

bool List::says(std::string_view setting, std::string_view value) const {
  const List* const list = find(setting);
  return list != nullptr && list->word(0, "a value").is(value);
}

std::string List::label() const {
  const std::string quoted = quoted_text(keyword);
  return fmt::format("({} ...)", quoted.substr(1, quoted.size() - 2));
}

List parse(std::string_view text, std::string_view keyword, std::string_view kind) {
  return Parser(text).document(keyword, kind);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
  }
  return lower;
}

}  // namespace wb::specctra
