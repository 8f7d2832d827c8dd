// wirebatch diff: compare two result folders.
#include "batch/review/compare_runs.hpp"
#include "cli/board_options.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "formats/results/comparison_text.hpp"

namespace wb {
namespace {

ComparisonFormat format_of(const Arguments& arguments) {
  const auto name = arguments.choice("format", {"table", "json", "markdown"});
  if (name == "json") return ComparisonFormat::json;
  return name == "markdown" ? ComparisonFormat::markdown : ComparisonFormat::table;
}

int diff(const Arguments& arguments) {
  const ComparisonFormat format = format_of(arguments);
  const double tolerance = tolerance_from(arguments);
  const Comparison comparison =
      compare_runs({arguments.operands[0]}, read_stored_run({arguments.operands[1]}), tolerance);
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
