#include "formats/kicad/patterns.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/text/lines.hpp"
#include "formats/text/numbers.hpp"
#include "formats/text/source_text.hpp"
#include "model/error.hpp"

namespace wb::kicad {
namespace {

constexpr double largest_expression = 20'000;

template <typename Same>
bool fits(std::string_view name, std::string_view pattern, Same same) {
  constexpr std::size_t none = std::string_view::npos;
  std::size_t at = 0;
  std::size_t next = 0;
  std::size_t after_star = none;
  std::size_t star_end = 0;
  while (at < name.size()) {
    if (next < pattern.size() && pattern[next] == '*') {
      after_star = ++next;
      star_end = at;
    } else if (next < pattern.size() && (pattern[next] == '?' || same(pattern[next], name[at]))) {
      ++at;
      while (pattern[next] == '?' && at < name.size() && (name[at] & 0xc0) == 0x80) ++at;
      ++next;
    } else if (after_star != none) {
      next = after_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == none;
}

// KiCad's expressions are Perl's. These are the forms of theirs that POSIX lacks and that names call for.
std::string posix_expression(std::string_view pattern) {
  std::string posix;
  bool in_set = false;
  while (!pattern.empty()) {
    if (take_prefix(pattern, "\\d")) {
      posix += in_set ? "0-9" : "[0-9]";
    } else if (in_set && take_prefix(pattern, "\\w")) {
      posix += "[:alnum:]_";
    } else if (in_set && take_prefix(pattern, "\\-")) {
      posix += "[.-.]";
    } else if (!in_set && take_prefix(pattern, "(?:")) {
      posix += '(';
    } else {
      const std::size_t size = pattern[0] == '\\' ? std::min<std::size_t>(2, pattern.size()) : 1;
      if (pattern[0] == '[' || pattern[0] == ']') in_set = pattern[0] == '[';
      posix += in_set ? pattern.substr(size - 1, 1) : pattern.substr(0, size);
      pattern.remove_prefix(size);
    }
  }
  return "^(" + posix + ")$";
}

// The matcher writes repeats out, and tries back references one by one.
bool is_too_costly(std::string_view pattern) {
  auto size = static_cast<double>(pattern.size());
  for (std::size_t at = 0; at + 1 < pattern.size(); ++at) {
    const char next = pattern[at + 1];
    if (pattern[at] == '\\' && next >= '1' && next <= '9') return true;
    if (next == '+' && std::string_view(")+*?}").find(pattern[at]) != std::string_view::npos) size *= 2;
    if (pattern[at] != '{') continue;
    const std::string_view counts = pattern.substr(at + 1, pattern.find('}', at) - at - 1);
    const std::size_t comma = counts.find(',');
    size *= std::max({1.0, parse_number(counts.substr(0, comma)).value_or(0) + 1,
                      parse_number(counts.substr(comma + 1)).value_or(0)});
  }
  return size > largest_expression;
}

std::size_t pair_sign_at(std::string_view name) {
  const std::size_t at = name.find_last_not_of("0123456789_");
  const bool is_sign =
      at != std::string_view::npos && std::string_view("PN+-").find(name[at]) != std::string_view::npos;
  return is_sign ? at : std::string_view::npos;
}

}  // namespace

bool fits_wildcard(std::string_view name, std::string_view pattern) {
  return fits(name, pattern, [](char first, char second) { return first == second; });
}

bool fits_in_any_case(std::string_view name, std::string_view pattern) {
  return fits(name, pattern, [](char first, char second) { return lower_case(first) == lower_case(second); });
}

NetPattern::NetPattern(std::string pattern) : pattern_(std::move(pattern)) {
  if (pattern_.find_first_of(".*+?[({|\\^$") == std::string::npos) return;
  if (is_too_costly(pattern_)) {
    throw InputError("the class pattern " + quoted_text(pattern_) +
                     " has a back reference or too many repeats; write it more simply");
  }
  auto expression = std::make_unique<regex_t>();
  if (regcomp(expression.get(), posix_expression(pattern_).c_str(), REG_EXTENDED | REG_NOSUB) != 0) return;
  expression_.reset(expression.release(), [](regex_t* compiled) {
    regfree(compiled);
    delete compiled;
  });
}

bool NetPattern::matches(const std::string& name) const {
  return fits_wildcard(name, pattern_) || is_bus_member(name) ||
         (expression_ && regexec(expression_.get(), name.c_str(), 0, nullptr, 0) == 0);
}

bool NetPattern::is_bus_member(std::string_view name) const {
  if (!pattern_.ends_with(']')) return false;
  const std::string_view bus(pattern_.data(), pattern_.size() - 1);
  const std::size_t open = bus.rfind('[');
  const std::size_t dots = bus.find("..", open);
  if (dots == std::string_view::npos || !take_prefix(name, bus.substr(0, open))) return false;
  const auto first = parse_whole_number(bus.substr(open + 1, dots - open - 1));
  const auto last = parse_whole_number(bus.substr(dots + 2));
  const auto member = parse_whole_number(name);
  return first && last && member && std::to_string(*member) == name && *member >= std::min(*first, *last) &&
         *member <= std::max(*first, *last);
}

std::string partner_name(std::string_view name) {
  const std::size_t at = pair_sign_at(name);
  if (at == std::string_view::npos) return "";
  std::string partner(name);
  partner[at] = "NP-+"[std::string_view("PN+-").find(name[at])];
  return partner;
}

std::string_view pair_base_name(std::string_view name) { return name.substr(0, pair_sign_at(name)); }

}  // namespace wb::kicad
