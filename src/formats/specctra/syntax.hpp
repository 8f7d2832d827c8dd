// Specctra's lists and words, decoded.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "formats/sexpr/tree.hpp"

namespace wb::specctra {

using sexpr::ErrorAt;

struct Word {
  std::string text;  // Without quotes.
  std::size_t offset = 0;
  std::size_t hyphen = std::string::npos;  // Where quotes divide a pin reference, as in "J-3"-1.

  bool is(std::string_view keyword) const;  // In any letter case.
  double number() const;
  [[noreturn]] void fail(const std::string& message) const { throw ErrorAt(offset, message); }
};

struct List;
using Lists = std::vector<std::reference_wrapper<const List>>;

// (keyword word (list) word ...). The order between a word and a list never matters.
struct List {
  std::string keyword;  // In lower case.
  std::size_t offset = 0;
  std::vector<Word> words;
  std::vector<List> lists;
  // Set by the look-ups below, so that whatever no reader asked for can be named in a warning.
  mutable bool was_read = false;

  Lists all(std::initializer_list<std::string_view> keywords) const;
  Lists all(std::string_view wanted) const { return all({wanted}); }
  const List* find(std::string_view wanted) const;

  // `meaning` completes the error "(pin ...) lacks ...".
  const Word& word(std::size_t index, std::string_view meaning) const;
  // Whether it holds (setting value).
  bool says(std::string_view setting, std::string_view value) const;

  std::string label() const;  // "(pin ...)"
  [[noreturn]] void fail(const std::string& message) const { throw ErrorAt(offset, message); }
};

// The text's one outermost list, which must have this keyword. `kind` names such a file in errors.
List parse(std::string_view text, std::string_view keyword, std::string_view kind);

std::string lower_case(std::string_view text);

}  // namespace wb::specctra
