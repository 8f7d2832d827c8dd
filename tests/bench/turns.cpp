// How much of one board's routing can run at once. It routes on one thread, and schedules the recorded turns.
#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <vector>

#include "batch/kinds/load.hpp"

namespace {

// The work of the longest-running thread, if each takes the next turn as soon as that may start.
double span_of(const wb::EngineStatistics& statistics, int threads) {
  std::vector<double> free_at(threads);
  std::vector<double> all_done_before{0};
  for (const auto& [work, unseen] : statistics.turns) {
    double& thread = *std::ranges::min_element(free_at);
    thread =
        std::max(thread, all_done_before[all_done_before.size() - 1 - unseen]) + static_cast<double>(work);
    all_done_before.push_back(std::max(all_done_before.back(), thread));
  }
  return all_done_before.back();
}

void report(const char* file) {
  wb::EngineStatistics statistics;
  wb::RouteOptions options{.statistics = &statistics};
  const auto design = wb::load_design(file);
  const std::clock_t start = std::clock();
  std::clock_t last = start;
  std::clock_t in_engine = 0;
  bool is_in_engine = false;
  options.on_progress = [&](const wb::BoardProgress& progress) {
    const std::clock_t now = std::clock();
    in_engine += is_in_engine ? now - last : 0;
    last = now;
    is_in_engine =
        progress.stage == "negotiating" || progress.stage == "closing" || progress.stage == "shortening";
  };
  tbb::task_arena(1).execute([&] { design->solve(options, nullptr); });

  const double all = std::max(1.0, static_cast<double>(statistics.work));
  const double in_turns = span_of(statistics, 1);
  double width = 0;
  for (const auto& [work, unseen] : statistics.turns) width += static_cast<double>(work * (unseen + 1));
  fmt::print("{:.0f}% {:.1f}M {:.1f}% {:.1f}",
             100.0 * static_cast<double>(in_engine) / static_cast<double>(std::clock() - start), all / 1e6,
             100 * (1 - in_turns / all), width / std::max(1.0, in_turns));
  for (const int threads : {2, 4, 8})
    fmt::print(" {:.2f}x", all / (all - in_turns + span_of(statistics, threads)));
  fmt::print("\n");
}

}  // namespace

int main(int count, char** arguments) {
  try {
    for (int index = 1; index < count; ++index) report(arguments[index]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench_turns: {}\n", error.what());
    return 2;
  }
}
