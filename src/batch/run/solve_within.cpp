#include "batch/run/solve_within.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <new>
#include <string_view>
#include <thread>

#include "batch/run/machine.hpp"
#include "batch/run/workers.hpp"

namespace wb {
namespace {

constexpr std::string_view memory_warning =
    "the exact methods were cut short for lack of memory; raise --memory-limit";

// Raises a flag when the process has more than `most` bytes in use, or when `interrupted` is raised.
class MemoryWatch {
 public:
  MemoryWatch(std::uint64_t most, const std::atomic<bool>* interrupted)
      : most_(most),
        interrupted_(interrupted),
        thread_([this](const std::stop_token& token) { watch(token); }) {}

  const std::atomic<bool>* flag() const { return &flag_; }
  bool was_exceeded() const { return exceeded_; }

 private:
  void watch(const std::stop_token& token) {
    while (!token.stop_requested() && !flag_) {
      exceeded_ = memory_in_use() > most_;
      flag_ = exceeded_ || (interrupted_ != nullptr && *interrupted_);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  ThriftyMemory thrift_;
  std::uint64_t most_;
  const std::atomic<bool>* interrupted_;
  std::atomic<bool> flag_ = false;
  std::atomic<bool> exceeded_ = false;
  std::jthread thread_;
};

// Each thread needs a workspace, so a board that is too large for all of them may still fit with fewer. One
// that is watched in any case keeps those that add little.
int threads_that_fit(const Design& design, std::uint64_t limit) {
  int threads = thread_count();
  if (threads == 1 || design.solving_memory(threads) <= limit) return threads;
  const std::uint64_t alone = design.solving_memory(1);
  const std::uint64_t allowed = alone <= limit ? limit : alone + limit / 16;
  while (threads > 1 && design.solving_memory(threads) > allowed) threads /= 2;
  return threads;
}

BoardResult solve_watched(const MemoryGate::Claim& claim, const Design& design, RouteOptions options,
                          std::uint64_t most, const BoardResult* earlier) {
  const auto shortage = [&] {
    return InputError(
        fmt::format("routing the board ran out of memory: it may need up to {}, and the limit is {} "
                    "(--memory-limit)",
                    size_text(most), size_text(claim.limit())));
  };
  const MemoryWatch watch(claim.process_limit(), options.stop.interrupted);
  options.stop.interrupted = watch.flag();
  try {
    BoardResult result = design.solve(options, earlier);
    if (watch.was_exceeded()) throw shortage();
    return result;
  } catch (const std::bad_alloc&) {  // `ulimit -v` also counts the pages that are never used.
    throw shortage();
  }
}

void require_room_to_write(const MemoryGate::Claim& claim, std::uint64_t bytes, PathStyle style) {
  if (bytes <= claim.limit()) return;
  throw InputError(shortage_text(bytes, claim.limit()) +
                   (style == PathStyle::cells ? "; long wires take less with --paths corners" : ""));
}

}  // namespace

BoardResult solve_within(MemoryGate::Claim& claim, const Design& design, RouteOptions options,
                         PathStyle style, const BoardResult* earlier) {
  const int threads = threads_that_fit(design, claim.limit());
  const std::uint64_t most = design.solving_memory(threads);
  require_room_to_write(claim, design.least_writing_memory(style), style);
  if (most > claim.limit()) claim.set(design.least_solving_memory());
  claim.set(std::min(most, claim.limit()));
  bool was_refused = false;
  options.claim_memory = [&](std::uint64_t bytes) {
    const bool fits = most + bytes <= claim.limit();
    was_refused = was_refused || !fits;
    if (fits) claim.set(most + bytes);
    return fits;
  };

  BoardResult result;
  with_fewer_threads(threads, [&] {
    result = most > claim.limit() ? solve_watched(claim, design, options, most, earlier)
                                  : design.solve(options, earlier);
  });
  if (result.error) throw InputError(*result.error);
  if (was_refused && result.routing.optimal != Optimal::cost) result.warnings.emplace_back(memory_warning);

  const std::uint64_t writing = design.writing_memory(result, style);
  require_room_to_write(claim, writing, style);
  claim.set(writing);
  return result;
}

bool is_repeatable(const BoardResult& result) {
  return result.routing.stopped == Reason::none && std::ranges::count(result.warnings, memory_warning) == 0;
}

}  // namespace wb
