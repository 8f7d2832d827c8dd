// Reads a .kicad_dru file.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "formats/kicad/board.hpp"
#include "formats/kicad/conditions.hpp"
#include "formats/text/numbers.hpp"
#include "formats/text/source_text.hpp"

namespace wb::kicad {
namespace {

struct ConstraintKind {
  std::string_view keyword;
  Constrained what;
  std::string_view check;  // Its name among the project's severities, if that alone makes it void.
};

constexpr std::array<ConstraintKind, 15> constraint_kinds{{
    {"clearance", Constrained::clearance},
    {"physical_clearance", Constrained::physical_clearance},
    {"edge_clearance", Constrained::edge_clearance},
    {"hole_clearance", Constrained::hole_clearance},
    {"hole_to_hole", Constrained::hole_to_hole},
    {"track_width", Constrained::track_width},
    {"via_diameter", Constrained::via_diameter},
    {"hole_size", Constrained::hole_size},
    {"hole", Constrained::hole_size},
    {"disallow", Constrained::disallow, "items_not_allowed"},
    {"length", Constrained::length, "length_out_of_range"},
    {"skew", Constrained::skew, "skew_out_of_range"},
    {"via_count", Constrained::via_count, "too_many_vias"},
    {"diff_pair_gap", Constrained::pair_gap},
    {"diff_pair_uncoupled", Constrained::pair_uncoupled, "diff_pair_uncoupled_length_too_long"},
}};

// No track or via can break these.
bool is_beside_wiring(std::string_view keyword) {
  return is_one_of(keyword, {"courtyard_clearance", "silk_clearance", "text_height", "text_thickness",
                             "solder_paste_abs_margin", "solder_paste_rel_margin", "bridged_mask"});
}

// In a condition, spaces and lines do not count, so its quotes may span lines.
class RuleDialect final : public sexpr::Dialect {
 public:
  std::size_t word_end(std::string_view text, std::size_t at, std::string_view keyword) override {
    if (text[at] != '"') return board_.word_end(text, at, keyword);
    for (std::size_t end = at + 1; end < text.size(); ++end) {
      if (text[end] == '"') return end + 1;
      if (text[end] == '\\') ++end;
    }
    throw ErrorAt(at, "this quote is never closed");
  }

 private:
  BoardDialect board_;
};

// Of (min 0.2mm) and the like.
std::optional<Nanometres> find_limit(Item constraint, std::string_view keyword, bool is_count) {
  const std::optional<Item> limit = constraint.find(keyword);
  if (!limit) return std::nullopt;
  std::string text;
  for (const Item item : *limit) text += item.is_list() ? std::string(item.written()) : text_of(item);
  constexpr std::array<std::pair<std::string_view, double>, 4> units{
      {{"mm", 1e6}, {"mil", 25'400}, {"in", 25'400'000}, {"um", 1e3}}};
  for (const auto& [unit, size] : units) {
    const std::optional<double> value =
        text.ends_with(unit) ? parse_number(text.substr(0, text.size() - unit.size())) : std::nullopt;
    if (value) return std::llround(std::clamp<double>(*value * size, -longest_length, longest_length));
  }
  const std::optional<double> bare = parse_number(text);
  if (text.empty()) limit->fail(limit->label() + " lacks a value");
  if (!bare) throw Unsupported("the value " + quoted_text(text));
  if (!is_count && *bare != 0) limit->fail("a length needs its unit: mm, mil or in");
  return std::llround(std::clamp<double>(*bare, 0, longest_length));
}

unsigned barred_traits(Item constraint) {
  constexpr std::array<std::pair<std::string_view, unsigned>, 12> kinds{{{"track", trait::track},
                                                                         {"via", trait::via},
                                                                         {"through_via", trait::through_via},
                                                                         {"blind_via", trait::blind_via},
                                                                         {"buried_via", trait::buried_via},
                                                                         {"micro_via", trait::micro_via},
                                                                         {"hole", trait::via},
                                                                         {"zone", trait::zone},
                                                                         {"pad", trait::pad},
                                                                         {"graphic", trait::graphic},
                                                                         {"text", trait::text},
                                                                         {"footprint", 0}}};
  unsigned barred = 0;
  for (std::size_t i = 1; const std::optional<Item> word = constraint.find_word(i); ++i) {
    const auto* const kind =
        std::ranges::find(kinds, text_of(*word), [](const auto& entry) { return entry.first; });
    if (kind == kinds.end()) throw Unsupported("disallow " + quoted_text(word->written()));
    barred |= kind->second;
  }
  return barred & (trait::track | trait::via | trait::zone);
}

class RuleReader {
 public:
  RuleReader(Item item, Board& board)
      : item_(item), board_(board), rule_{.name = text_of(item.word(0, "a name"))} {}

  void read() && {
    for (const Item part : item_) {
      if (part.is_list() && !is_one_of(part.keyword(), {"constraint", "condition", "layer", "severity"}))
        part.fail("a rule holds (constraint ...), (condition ...), (layer ...) and (severity ...), not " +
                  part.label());
    }
    rule_.is_ignored = is_one_of(find_text(item_, "severity"), {"ignore", "exclusion"});
    read_layer();
    const std::optional<Expression> expression = read_expression();
    for (const Item constraint : item_.all("constraint")) attempt([&] { read_constraint(constraint); });
    if (rule_.layers == 0 || (rule_.constraints.empty() && !unsupported_)) return;
    bool is_resolved = !expression;
    attempt([&] {
      if (expression) rule_.condition = resolve(*expression, board_);
      is_resolved = true;
    });
    if (unsupported_) {
      board_.pcb.unchecked_rules.push_back(rule_.name);
      board_.warnings.push_back(fmt::format("the custom rule {} is not checked: wirebatch cannot evaluate {}",
                                            quoted_text(rule_.name), *unsupported_));
    }
    if (is_resolved && !rule_.constraints.empty()) board_.pcb.custom_rules.push_back(std::move(rule_));
  }

 private:
  template <typename Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const Unsupported& cause) {
      if (!unsupported_) unsupported_ = cause.what();
    }
  }

  void read_layer() {
    if (!item_.find("layer")) return;
    const std::string name = find_text(item_, "layer");
    const LayerSet outer = only_layer(0) | only_layer(board_.layers.outer(1));
    rule_.layers = name == "outer"   ? outer
                   : name == "inner" ? board_.layers.all() & ~outer
                                     : board_.layers.matching(name);
  }

  std::optional<Expression> read_expression() const {
    const std::optional<Item> list = item_.find("condition");
    if (!list) return std::nullopt;
    const Item word = list->word(0, "a condition in quotes");
    const std::string text = text_of(word);
    if (trimmed(text).empty()) return std::nullopt;
    try {
      return parse_expression(text);
    } catch (const ErrorAt& error) {
      throw ErrorAt(word.offset() + 1 + error.offset, error.what());
    }
  }

  void read_constraint(Item item) {
    const std::string keyword = text_of(item.word(0, "a kind"));
    if (is_beside_wiring(keyword) || read_via_ring(item, keyword)) return;
    const auto* const kind = std::ranges::find(constraint_kinds, keyword, &ConstraintKind::keyword);
    if (kind == constraint_kinds.end()) {
      if (rule_.is_ignored) return;
      throw Unsupported("the constraint " + quoted_text(keyword));
    }
    if (!board_.settings.checks(kind->check)) return;
    const bool is_count = kind->what == Constrained::via_count;
    Constraint constraint{kind->what, find_limit(item, "min", is_count), find_limit(item, "opt", is_count),
                          find_limit(item, "max", is_count)};
    constraint.within_pairs = has_flag(item, "within_diff_pairs");
    if (kind->what == Constrained::disallow) {
      constraint.barred = barred_traits(item);
      if (constraint.barred == 0) return;
    }
    rule_.constraints.push_back(constraint);
  }

  // Every new via gets the widest ring that any rule asks for, and so meets them all.
  bool read_via_ring(Item item, std::string_view keyword) {
    if (keyword != "annular_width" || item.find("max")) return false;
    if (!rule_.is_ignored)
      board_.settings.via_ring =
          std::max(board_.settings.via_ring, find_limit(item, "min", false).value_or(0));
    return true;
  }

  Item item_;
  Board& board_;
  CustomRule rule_;
  std::optional<std::string> unsupported_;
};

}  // namespace

void read_custom_rules(std::string_view bytes, Board& board) {
  SourceText source(bytes);
  source.mend_lone_returns();
  try {
    RuleDialect dialect;
    const sexpr::Tree tree(source.text(), dialect);
    for (const Item item : tree.lists()) {
      if (item.keyword() == "rule") {
        RuleReader(item, board).read();
      } else if (item.keyword() != "version") {
        item.fail("expected (version ...) or (rule ...), found " + item.label());
      }
    }
  } catch (const ErrorAt& error) {
    source.fail(error.offset, error.what());
  }
}

}  // namespace wb::kicad
