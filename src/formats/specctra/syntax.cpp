#include "formats/specctra/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "formats/text/lines.hpp"
#include "formats/text/source_text.hpp"

namespace wb::specctra {
namespace {

constexpr int most_items = 10'000'000;

class SpecctraDialect final : public sexpr::Dialect {
 public:
  std::size_t word_end(std::string_view text, std::size_t at, std::string_view keyword) override {
    if (!is_keyword(keyword, "string_quote")) return scan(text, at, nullptr);
    quotes_.emplace(at, text.substr(at, 1));
    return at + 1;
  }

  // A name may start with '#', and long lists of names are wrapped.
  bool has_comments(std::string_view keyword) const override {
    return !is_keyword(keyword, "pins") && !is_keyword(keyword, "class");
  }

  Word word_at(std::string_view text, std::size_t at) const {
    Word word{.offset = at};
    if (!quotes_.contains(at)) scan(text, at, &word);
    return word;
  }

 private:
  // Either half of a pin reference may have quotes of its own. Elsewhere in a word, a quote is a character.
  std::size_t scan(std::string_view text, std::size_t first, Word* word) const {
    const std::string_view quotes = std::prev(quotes_.upper_bound(first))->second;
    std::size_t at = first;
    while (!sexpr::ends_word(text, at)) {
      const bool opens =
          (at == first || text[at - 1] == '-') && quotes.find(text[at]) != std::string_view::npos;
      const std::size_t from = std::exchange(at, opens ? quote_end(text, at) : at + 1);
      if (word == nullptr) continue;
      if (opens && !word->text.empty()) word->hyphen = word->text.size() - 1;
      word->text += opens ? text.substr(from + 1, at - from - 2) : text.substr(from, 1);
      if (opens && !sexpr::ends_word(text, at)) word->hyphen = word->text.size();
    }
    return at;
  }

  // The format has no escapes, so exporters write a quote inside quotes as it is.
  static std::size_t quote_end(std::string_view text, std::size_t open) {
    for (std::size_t at = open + 1; at < text.size() && text[at] != '\n'; ++at) {
      if (text[at] == text[open] && (sexpr::ends_word(text, at + 1) || text[at + 1] == '-')) return at + 1;
    }
    throw ErrorAt(open, "this quote is not closed on its line");
  }

  std::map<std::size_t, std::string_view> quotes_{{0, "\"'"}};  // From each offset on.
};

// Takes the quotes off the words, and gives each list room to note that it was read.
List decoded(sexpr::Item item, std::string_view text, const SpecctraDialect& dialect, int& count) {
  List list{.keyword = lower_case(item.keyword()), .offset = item.offset()};
  for (const sexpr::Item inner : item) {
    if (++count > most_items) inner.fail(fmt::format("the file has more than {} items", most_items));
    if (inner.is_list()) {
      list.lists.push_back(decoded(inner, text, dialect, count));
    } else {
      list.words.push_back(dialect.word_at(text, inner.offset()));
    }
  }
  return list;
}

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

std::string List::label() const { return sexpr::label_of(keyword); }

List parse(std::string_view text, std::string_view keyword, std::string_view kind) {
  SpecctraDialect dialect;
  const sexpr::Tree tree(text, dialect, keyword, fmt::format("Specctra {}", kind));
  int count = 0;
  return decoded(tree.root(), text, dialect, count);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
  }
  return lower;
}

}  // namespace wb::specctra
