#include "batch/review/compare_runs.hpp"

#include <algorithm>

#include "batch/store/files.hpp"

namespace wb {
namespace {

// A shard may be empty or hold only new boards, as long as none of the old ones belongs in it.
bool are_comparable(const Baseline& baseline, const StoredRun& run, const Scope& scope) {
  const auto is_shared = [&](const BoardSummary& board) {
    return find_board(baseline.boards, board.id) != nullptr;
  };
  if (std::ranges::any_of(run.boards, is_shared)) return true;
  return run.record && run.record->selection.shard &&
         std::ranges::none_of(baseline.boards, scope, &BoardSummary::id);
}

}  // namespace

Comparison compare_runs(const ResultFolder& baseline, const StoredRun& run, double tolerance_percent) {
  const Baseline old{read_stored_run(baseline).boards, tolerance_percent};
  const Scope scope = [&](const std::string& id) { return !run.record || run.record->selection.covers(id); };
  if (!are_comparable(old, run, scope))
    throw RunError(baseline.path.string() +
                   " shares no board id with the new results; ids are relative to the root, so give both "
                   "runs the same --root");
  return compare(old, run.boards, scope);
}

}  // namespace wb
