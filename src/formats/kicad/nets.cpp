#include "formats/kicad/nets.hpp"

#include <fmt/core.h>

#include "formats/text/numbers.hpp"
#include "formats/text/source_text.hpp"
#include "model/limits.hpp"

namespace wb::kicad {

Nets::Nets(Item board, int version) : by_name_(version >= since::nets_by_name) {
  for (const Item declared : board.all("net")) {
    const Item word = declared.word(0, "a number");
    const std::optional<std::int64_t> number = parse_whole_number(word.written());
    if (!number) word.fail("expected a net's number, found " + quoted_text(word.written()));
    const int net = *number <= 0 ? no_net : named(text_of(declared.word(1, "a name")));
    if (!numbered_.emplace(*number, net).second) word.fail("two nets have this number");
    if (net == std::ssize(numbers_)) numbers_.push_back(*number);
  }
}

std::optional<int> Nets::find(const std::string& name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? std::nullopt : std::optional(found->second);
}

int Nets::named(const std::string& name) {
  if (name.empty()) return no_net;
  const auto [entry, is_new] = named_.try_emplace(name, static_cast<int>(names_.size()));
  if (is_new) names_.push_back(name);
  if (names_.size() > limits::nets)
    throw InputError(fmt::format("the board has more than {} nets", limits::nets));
  return entry->second;
}

int Nets::of(Item item) {
  const std::optional<Item> list = item.find("net");
  if (!list) return no_net;
  const Item word = list->word(0, "a net");
  const std::optional<std::int64_t> number = parse_whole_number(word.written());
  if (!number) return named(text_of(word));
  const auto found = numbered_.find(*number);
  const int net = found == numbered_.end() ? no_net : found->second;
  // KiCad would drop such a pad from its net without a word, and the board would seem done.
  const std::optional<Item> name = list->find_word(1);
  if (name && *number > 0 && (net == no_net ? "" : names_[net]) != text_of(*name)) {
    name->fail(
        fmt::format("the board's list of nets has no net {} named {}", *number, quoted_text(text_of(*name))));
  }
  return net;
}

std::string Nets::reference(int net) const {
  if (by_name_ || net >= std::ssize(numbers_)) return fmt::format("(net {})", in_quotes(names_[net]));
  return fmt::format("(net {})", numbers_[net]);
}

}  // namespace wb::kicad
