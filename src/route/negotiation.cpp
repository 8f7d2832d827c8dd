#include "route/negotiation.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include "route/tune.hpp"

namespace wb {
namespace {

std::vector<int> overlapping_jobs(const Layout& layout) {
  std::vector<int> jobs;
  for (int job = 0; job < layout.job_count(); ++job) {
    if (layout.overlap(job) > 0) jobs.push_back(job);
  }
  return jobs;
}

void reroute(Layout& layout, int job, bool whole, const TreeRules& rules) {
  Wire old = layout.lift(job);
  Wire wire = whole ? Wire{} : old;
  layout.drop_claimed_branches(job, wire);
  layout.builder().connect(layout.job(job), wire, rules);
  // Only a search that was stopped leaves more open than before.
  layout.lay(job, wire.open > old.open ? std::move(old) : std::move(wire));
}

// The wire with the most overlap gives way first, which frees the most others.
void give_up_overlaps(Layout& layout) {
  std::priority_queue<std::pair<int, int>> worst;
  for (const int job : overlapping_jobs(layout)) worst.emplace(layout.overlap(job), job);
  while (!worst.empty()) {
    const auto [counted, job] = worst.top();
    worst.pop();
    const int overlap = layout.overlap(job);
    if (overlap == 0) continue;
    if (2 * overlap <= counted) {
      worst.emplace(overlap, job);
      continue;
    }
    Wire wire = layout.lift(job);
    layout.drop_claimed_branches(job, wire);
    layout.builder().tidy(layout.job(job), wire);
    layout.lay(job, std::move(wire));
  }
  layout.replace_all(layout.wires());  // So that each slot knows its one user.
}

}  // namespace

void negotiate(Layout& layout, const NegotiationParams& params, Random& random) {
  std::vector<int> order(layout.job_count());
  std::iota(order.begin(), order.end(), 0);
  std::vector<int> redone(order.size());
  std::vector<Wire> best;
  std::size_t fewest = order.size() + 1;
  Cost toll = params.first_toll;
  int deadlocked = 0;  // Rounds at the last toll.

  for (int round = 0, stalled = 0; stalled < params.patience && layout.may_work_until(params.work_limit);
       ++round) {
    const Cost per_history = params.per_history + std::min<Cost>(deadlocked / TUNE(HR, 8), TUNE(HM, 16));
    random.shuffle(order);
    for (const int job : order) {
      if (!layout.may_work_until(params.work_limit)) break;
      const bool whole = round < params.rounds_for_all;
      if (!whole && layout.wire(job).open == 0 && layout.overlap(job) == 0) continue;
      TreeRules rules{.tolls = layout.tolls(toll, per_history),
                      .margin = params.margin + params.margin * redone[job]++ / int(TUNE(MGROW, 4)),
                      .haste = params.haste,
                      .order = static_cast<std::uint32_t>(random.next())};
      rules.tolls.against_grain = params.against_grain;
      if (deadlocked > 0) rules.tolls.noise = rules.order;
      reroute(layout, job, whole, rules);
    }
    const std::vector<int> overlapping = overlapping_jobs(layout);
    if (TUNE(V, 0) > 1)
      fprintf(stderr, "  round %d toll %ld over %zu cost %ld work %.1fM\n", round, toll, overlapping.size(),
              layout.score().cost / 16, layout.work() / 1e6);
    if (overlapping.size() < fewest) {
      fewest = overlapping.size();
      best = layout.wires();
      stalled = 0;
    } else if (toll == params.last_toll) {
      ++stalled;
    }
    if (overlapping.empty()) break;
    for (const int job : overlapping) layout.remember_overlap(job, layout.wire(job), 1);
    if (round % int(TUNE(FADE, 48)) == TUNE(FADE, 48) - 1) layout.fade_history();
    if (toll == params.last_toll) ++deadlocked;
    toll = std::min(params.last_toll, toll + 1 + toll * params.toll_growth_percent / 100);
  }
  if (fewest > 0 && !best.empty()) layout.replace_all(std::move(best));
  give_up_overlaps(layout);
}

}  // namespace wb
