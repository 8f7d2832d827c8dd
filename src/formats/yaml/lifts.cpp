#include "formats/yaml/lifts.hpp"

#include <optional>

#include "formats/text/lines.hpp"
#include "formats/yaml/input.hpp"

namespace wb::yaml {
namespace {

// For a line such as "  - map: |-  # top", the view from the '|' on.
std::optional<std::string_view> block_indicator(std::string_view from_key) {
  if (!is_keyword(take_word(from_key), "map:")) return std::nullopt;
  const std::string_view indicator = take_word(from_key);
  if (indicator != "|" && indicator != "|-" && indicator != "|+") return std::nullopt;
  return is_comment_or_blank(from_key) ? std::optional(indicator) : std::nullopt;
}

// The first lines of `rest` that make a block under a key in `key_column`.
std::string_view block_at(std::string_view rest, std::size_t key_column) {
  std::string_view block;
  std::size_t block_indent = key_column + 1;
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    const std::size_t indent = indent_of(line);
    if (trimmed(line).empty()) continue;
    if (indent < block_indent) break;
    if (block.empty()) block_indent = indent;
    block = {block.empty() ? line.begin() + indent : block.begin(), line.end()};
  }
  return block;
}

std::optional<Lift> picture_under(std::string_view text, std::string_view line) {
  const std::size_t key_column = line.find_first_not_of("- ");
  if (key_column == std::string_view::npos || lower_case(line[key_column]) != 'm') return std::nullopt;
  const auto indicator = block_indicator(line.substr(key_column));
  if (!indicator) return std::nullopt;
  const std::string_view rows = block_at(lines_after(text, end_in(text, line)), key_column);
  if (rows.empty()) return std::nullopt;
  return Lift{Lift::Of::picture, start_in(text, *indicator), rows};
}

bool take_digits(std::string_view& rest) {
  const std::size_t before = rest.size();
  while (!rest.empty() && rest.front() >= '0' && rest.front() <= '9') rest.remove_prefix(1);
  return rest.size() < before;
}

void skip_spacing(std::string_view& rest) {
  while (take_prefix(rest, " ") || take_prefix(rest, "\n") || take_prefix(rest, "\r\n")) {
  }
}

// Only "[1, 2]" and "[1,2]", with any number of coordinates.
bool take_position(std::string_view& rest) {
  if (!take_prefix(rest, "[")) return false;
  while (take_digits(rest)) {
    if (!take_prefix(rest, ",")) return take_prefix(rest, "]");
    take_prefix(rest, " ");
  }
  return false;
}

// The positions at the start of `rest`, up to the first thing that is unusual.
template <typename TakeSeparator>
std::string_view run_of_positions(std::string_view rest, TakeSeparator take_separator) {
  std::string_view run = rest.substr(0, 0);
  while (take_position(rest)) {
    run = {run.begin(), rest.begin()};
    if (!take_separator(rest)) break;
  }
  return run;
}

std::optional<Lift> positions_after(std::string_view text, std::string_view line) {
  std::string_view rest = text.substr(start_in(text, line));
  if (!take_prefix(rest, "obstacles:")) return std::nullopt;
  skip_spacing(rest);
  Lift lift;
  if (take_prefix(rest, "[")) {
    skip_spacing(rest);
    lift.of = Lift::Of::flow_positions;
    lift.text = run_of_positions(rest, [](std::string_view& ahead) {
      const bool comma = take_prefix(ahead, ",");
      skip_spacing(ahead);
      return comma;
    });
  } else if (take_prefix(rest, "- ")) {
    const std::string_view dash(text.begin() + line_start(text, start_in(text, rest)), rest.begin());
    lift.of = Lift::Of::block_positions;
    lift.text = run_of_positions(rest, [&](std::string_view& ahead) {
      return (take_prefix(ahead, "\n") || take_prefix(ahead, "\r\n")) && take_prefix(ahead, dash);
    });
  }
  if (lift.text.empty()) return std::nullopt;
  lift.mark = start_in(text, lift.text);
  return lift;
}

}  // namespace

std::vector<Lift> find_lifts(std::string_view text) {
  std::vector<Lift> lifts;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    std::optional<Lift> lift = picture_under(text, line);
    if (!lift) lift = positions_after(text, line);
    if (!lift) continue;
    lifts.push_back(*lift);
    rest = lines_after(text, end_in(text, lift->text));
  }
  return lifts;
}

}  // namespace wb::yaml
