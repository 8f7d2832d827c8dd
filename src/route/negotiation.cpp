#include "route/negotiation.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace wb {
namespace {

// History fades now and then, or the whole board would end up as dear as its worst spot.
constexpr int rounds_between_fades = 48;

// The prices of one round.
class TollSchedule {
 public:
  explicit TollSchedule(const NegotiationParams& params) : params_(params), per_claim_(params.first_toll) {}

  bool is_deadlocked() const { return deadlocked_rounds_ > 0; }

  // In a deadlock history counts for more and more, any direction will do, and noise breaks ties in new ways.
  Tolls tolls(const Layout& layout, std::uint32_t noise) const {
    Tolls tolls =
        layout.tolls(per_claim_, params_.per_history + std::min<Cost>(deadlocked_rounds_ / 8, step_cost));
    tolls.against_grain = is_deadlocked() ? 0 : params_.against_grain;
    tolls.noise = is_deadlocked() ? noise : 0;
    return tolls;
  }

  void next_round() {
    if (per_claim_ == params_.last_toll) ++deadlocked_rounds_;
    per_claim_ = std::min(params_.last_toll, per_claim_ + 1 + per_claim_ * params_.toll_growth_percent / 100);
  }

 private:
  const NegotiationParams& params_;
  Cost per_claim_;
  Cost deadlocked_rounds_ = 0;
};

void reroute(Router& router, int job, bool whole, const TreeRules& rules) {
  Layout& layout = router.layout();
  Wire old = layout.lift(job);
  Wire wire = whole ? Wire{} : old;
  layout.drop_claimed_branches(job, wire);
  router.builder().connect(layout.job(job), wire, rules);
  // Only a search that was stopped leaves more open than before.
  layout.lay(job, wire.open > old.open ? std::move(old) : std::move(wire));
}

// Raises the history where wires overlap, and returns how many branches do.
std::int64_t remember_overlaps(Layout& layout) {
  std::int64_t branches = 0;
  for (int job = 0; job < layout.job_count(); ++job) {
    const int overlapping = layout.overlap(job).branches;
    if (overlapping > 0) layout.remember_overlap(job, layout.wire(job), 1);
    branches += overlapping;
  }
  return branches;
}

// The wire with the most overlap for each branch that it would lose gives way first.
void give_up_overlaps(Router& router) {
  Layout& layout = router.layout();
  const auto harm = [&](int job) {
    const Layout::Overlap overlap = layout.overlap(job);
    return overlap.branches == 0 ? 0 : overlap.nodes / overlap.branches;
  };
  std::priority_queue<std::pair<int, int>> worst;
  for (int job = 0; job < layout.job_count(); ++job) worst.emplace(harm(job), job);
  while (!worst.empty() && worst.top().first > 0) {
    const auto [counted, job] = worst.top();
    worst.pop();
    if (const int now = harm(job); 2 * now <= counted) {
      worst.emplace(now, job);
      continue;
    }
    Wire wire = layout.lift(job);
    layout.drop_claimed_branches(job, wire);
    router.builder().tidy(layout.job(job), wire);
    layout.lay(job, std::move(wire));
  }
  layout.replace_all(layout.wires());  // So that each slot knows its one user.
}

}  // namespace

void negotiate(Router& router, const NegotiationParams& params, Random& random) {
  Layout& layout = router.layout();
  std::vector<int> order(layout.job_count());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Cost> times_redone(order.size());
  std::vector<Wire> best;
  std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
  TollSchedule schedule(params);

  for (int round = 1, stalled = 0;
       fewest > 0 && stalled < params.patience && router.may_work_until(params.work_limit); ++round) {
    random.shuffle(order);
    for (const int job : order) {
      if (!router.may_work_until(params.work_limit)) break;
      if (round > 1 && layout.overlap(job).nodes == 0) continue;
      const auto luck = static_cast<std::uint32_t>(random.next());
      // A wire that keeps running into others looks farther afield.
      const Cost margin = std::min<Cost>(params.margin * (4 + times_redone[job]++) / 4, Span::far);
      reroute(router, job, round == 1,
              {.tolls = schedule.tolls(layout, luck),
               .margin = static_cast<int>(margin),
               .overestimate = params.overestimate,
               .order = luck});
    }
    const std::int64_t overlapping = remember_overlaps(layout);
    stalled = overlapping < fewest || !schedule.is_deadlocked()
                  ? 0
                  : stalled + 1 + static_cast<int>(overlapping / 8);
    if (overlapping < fewest) {
      fewest = overlapping;
      best = layout.wires();
    }
    if (round % rounds_between_fades == 0) layout.fade_history();
    schedule.next_round();
  }
  if (!best.empty()) layout.replace_all(std::move(best));
  give_up_overlaps(router);
}

}  // namespace wb
