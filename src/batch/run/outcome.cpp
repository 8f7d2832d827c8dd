#include "batch/run/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wb {
namespace {

std::vector<std::string> warnings_of(const BoardResult& result) {
  std::vector<std::string> warnings = result.warnings;
  if (!result.input_violations.empty()) {
    warnings.push_back(fmt::format("the board broke its own rules before routing (see input_violations): {}",
                                   result.input_violations.front()));
  }
  if (result.routing.stopped == Reason::time_limit)
    warnings.emplace_back("stopped at the time limit; the result is the best found by then");
  return warnings;
}

}  // namespace

void Gathering::add(std::size_t index, const BoardResult& result) {
  boards_[index] = summarize(result);
  std::vector<std::string> warnings = warnings_of(result);
  if (!result.error && warnings.empty()) return;
  const std::lock_guard lock(mutex_);
  remarks_.push_back({result.id, result.error, std::move(warnings)});
}

void Gathering::move_into(Outcome& outcome) {
  std::erase_if(boards_, [](const BoardSummary& board) { return board.id.empty(); });
  sort_by_id(boards_);
  std::ranges::sort(remarks_, {}, &Remarks::id);
  outcome.boards = std::move(boards_);
  outcome.remarks = std::move(remarks_);
}

}  // namespace wb
