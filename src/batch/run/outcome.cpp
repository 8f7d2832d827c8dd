#include "batch/run/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wb {
namespace {

std::vector<std::string> warnings_of(const BoardResult& result) {
  std::vector<std::string> warnings = result.warnings;
  constexpr std::size_t violations_shown = 3;
  const std::vector<std::string>& violations = result.input_violations;
  for (std::size_t index = 0; index < std::min(violations.size(), violations_shown); ++index)
    warnings.push_back("the board broke its own rules before routing: " + violations[index]);
  if (violations.size() > violations_shown)
    warnings.back() +=
        fmt::format(" (and {} more: see input_violations)", violations.size() - violations_shown);
  if (result.routing.stopped == Reason::time_limit)
    warnings.emplace_back("stopped at the time limit; the result is the best found by then");
  return warnings;
}

}  // namespace

void Gathering::add(std::size_t index, const BoardResult& result) {
  boards_[index] = summarize(result);
  std::vector<std::string> warnings = warnings_of(result);
  std::int64_t narrowed = 0;
  for (const NetResult& net : result.routing.nets) narrowed += net.narrowed;
  if (!result.error && warnings.empty() && narrowed == 0) return;
  const std::lock_guard lock(mutex_);
  remarks_.push_back({result.id, result.error, std::move(warnings), narrowed});
}

void Gathering::move_into(Outcome& outcome) {
  std::erase_if(boards_, [](const BoardSummary& board) { return board.id.empty(); });
  sort_by_id(boards_);
  std::ranges::sort(remarks_, {}, &Remarks::id);
  outcome.boards = std::move(boards_);
  outcome.remarks = std::move(remarks_);
}

}  // namespace wb
