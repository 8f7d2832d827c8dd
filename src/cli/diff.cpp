// wirebatch diff: compare two result folders.
#include <fmt/core.h>

#include <algorithm>

#include "batch/files.hpp"
#include "batch/stored_run.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "formats/comparison_text.hpp"

namespace wb {
namespace {

ComparisonFormat format_of(const Arguments& arguments) {
  const auto name = arguments.choice("format", {"table", "json", "markdown"});
  if (name == "json") return ComparisonFormat::json;
  return name == "markdown" ? ComparisonFormat::markdown : ComparisonFormat::table;
}

// A shard may be empty or hold only new boards, as long as none of the old ones belongs in it.
bool are_comparable(const Baseline& baseline, const StoredRun& run, const Scope& scope) {
  const auto is_shared = [&](const BoardSummary& board) {
    return find_board(baseline.boards, board.id) != nullptr;
  };
  if (std::ranges::any_of(run.boards, is_shared)) return true;
  return run.record && run.record->selection.shard &&
         std::ranges::none_of(baseline.boards, scope, &BoardSummary::id);
}

int diff(const Arguments& arguments) {
  const std::string& old_folder = arguments.operands[0];
  const std::string& new_folder = arguments.operands[1];
  const ComparisonFormat format = format_of(arguments);
  const double tolerance = arguments.number("tolerance", 0, 1e6).value_or(0);

  const Baseline baseline{read_stored_run({old_folder}).boards, tolerance};
  const StoredRun run = read_stored_run({new_folder});
  const Scope scope = [&](const std::string& id) { return !run.record || run.record->selection.covers(id); };
  if (!are_comparable(baseline, run, scope))
    throw RunError(fmt::format(
        "{} and {} share no board id; ids are relative to the root, so give both runs the same --root",
        old_folder, new_folder));

  const Comparison comparison = compare(baseline, run.boards, scope);
  print(Stream::out, write_comparison(comparison, format));
  return comparison.regressions() == 0 ? exit_code::passed : exit_code::failed;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "compare two result folders, net by net",
          .usage = "OLD NEW",
          .details =
              "Lists what changed, worst first. Exits 1 on a regression: a lost connection, a higher cost, a "
              "new\n"
              "error, or a board or net that disappeared. A folder needs only summary.csv and boards.csv.",
          .example = "wirebatch diff baseline/ results/ --tolerance 2 --format markdown",
          .least_operands = 2,
          .most_operands = 2,
          .options = {{"tolerance", "PERCENT", "let a cost rise by this much (default 0)"},
                      {"format", "NAME", "table (default), json or markdown"}},
          .action = diff};
}

}  // namespace wb
