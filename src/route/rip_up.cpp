#include "route/rip_up.hpp"

#include <algorithm>
#include <deque>

namespace wb {
namespace {

// The toll for crossing a wire is drawn from this many powers of two, so that tries differ.
constexpr int toll_octaves = 4;
// One try at an open connection pushes at most this many wires through others.
constexpr int most_pushes = 4;
// A wire that was pushed aside pays this for each time that its room was fought over.
constexpr Cost history_toll = step_cost / 4;
constexpr int passes_between_fades = 16;

// One try at a shorter wire takes out at most this many of its branches, and moves this many other wires.
constexpr int most_branches_redone = 3;
constexpr std::size_t most_victims = 4;
// Every so many passes, each wire is improved where it lies.
constexpr int passes_between_exchanges = 8;
// A pass that saves less than one part in this many has gained nothing.
constexpr Cost least_gain_divisor = 5000;

// Making the cheapest connections first starts with this cost, and lets it grow by one part in so many.
constexpr Cost first_cost_limit = 4 * step_cost;
constexpr Cost cost_limit_growth_divisor = 4;

// Changes to a layout that can be taken back together.
class Trial {
 public:
  explicit Trial(Router& router)
      : layout_(router.layout()), builder_(router.builder()), before_(layout_.score()) {}

  Score before() const { return before_; }

  Wire lift(int job) {
    const auto is_job = [&](const auto& entry) { return entry.first == job; };
    if (std::none_of(saved_.begin(), saved_.end(), is_job)) saved_.emplace_back(job, layout_.wire(job));
    return layout_.lift(job);
  }

  // Lays a lifted wire, and takes out the branches of `victims` that are in its way.
  void push(int job, Wire wire, const std::vector<int>& victims) {
    std::vector<Wire> lifted;
    lifted.reserve(victims.size());
    for (const int victim : victims) lifted.push_back(lift(victim));
    layout_.lay(job, std::move(wire));
    for (std::size_t index = 0; index < victims.size(); ++index) {
      layout_.drop_claimed_branches(victims[index], lifted[index]);
      builder_.tidy(layout_.job(victims[index]), lifted[index]);
      layout_.lay(victims[index], std::move(lifted[index]));
    }
  }

  // What the wires that were touched still need, at the least, to be whole again.
  Cost cost_owed(int except) const {
    Cost owed = 0;
    for (const auto& [job, wire] : saved_) {
      const Wire& now = layout_.wire(job);
      if (job != except && now.open > wire.open)
        owed += std::max<Cost>(0, layout_.cost_alone(job) - now.cost);
    }
    return owed;
  }

  void undo() {
    for (const auto& [job, wire] : saved_) layout_.lift(job);
    for (auto& [job, wire] : saved_) layout_.lay(job, std::move(wire));
  }

 private:
  Layout& layout_;
  TreeBuilder& builder_;
  Score before_;
  std::vector<std::pair<int, Wire>> saved_;
};

template <typename Wanted>
std::vector<int> shuffled_jobs(const Layout& layout, Random& random, Wanted wanted) {
  std::vector<int> jobs;
  for (int job = 0; job < layout.job_count(); ++job) {
    if (wanted(job)) jobs.push_back(job);
  }
  random.shuffle(jobs);
  return jobs;
}

std::vector<int> open_jobs(const Layout& layout, Random& random) {
  return shuffled_jobs(layout, random, [&](int job) { return layout.wire(job).open > 0; });
}

TreeRules rules_for(const Layout& layout, const RipUpParams& params, Random& random, Cost per_claim) {
  return {.tolls = layout.tolls(per_claim),
          .margin = params.margin,
          .widenings = 0,
          .overestimate = params.overestimate,
          .order = static_cast<std::uint32_t>(random.next())};
}

void fill_in(Router& router, int job, Wire wire, TreeRules rules, int widenings) {
  Layout& layout = router.layout();
  rules.widenings = widenings;
  router.builder().connect(layout.job(job), wire, rules);
  layout.lay(job, std::move(wire));
}

struct Force {
  int pushes = 1;  // The first is the job's own. Its victims take the rest in their turn.
  Cost per_history = 0;
};

// Forces one more connection of the job through.
void push_through(Router& router, Trial& trial, int first, Force force, const RipUpParams& params,
                  Random& random) {
  Layout& layout = router.layout();
  std::deque<int> waiting{first};
  for (int pushes = force.pushes; !waiting.empty(); waiting.pop_front()) {
    const int job = waiting.front();
    if (layout.wire(job).open == 0) continue;
    Wire wire = trial.lift(job);
    if (pushes-- <= 0) {
      fill_in(router, job, std::move(wire), rules_for(layout, params, random, barred), 1);
      continue;
    }
    TreeRules rules = rules_for(layout, params, random, params.crossing_cost << random.below(toll_octaves));
    rules.tolls.per_history = force.per_history;
    rules.tolls.noise = random.below(2) == 0 ? 0 : rules.order;
    rules.widenings = until_whole_board;
    rules.most_joins = 1;
    router.builder().connect(layout.job(job), wire, rules);
    layout.remember_overlap(job, wire, 0);
    std::vector<int> victims = layout.jobs_in_the_way(job, wire);
    trial.push(job, std::move(wire), victims);
    random.shuffle(victims);
    waiting.insert(waiting.end(), victims.begin(), victims.end());
    if (layout.wire(job).open > 0) waiting.push_back(job);
  }
}

// Leaves another connection open in the place of one of the job's, if that is cheaper. History would steer
// the wire off its cheapest way, and a victim that pushed back would undo the swap.
void try_to_swap(Router& router, int job, const RipUpParams& params, Random& random) {
  Layout& layout = router.layout();
  Trial trial(router);
  push_through(router, trial, job, {.pushes = 1, .per_history = 0}, params, random);
  if (layout.score() > trial.before()) trial.undo();
}

// Reroutes a branch of the job as if other wires were cheap to cross, then mends those that it crossed.
void try_to_shorten(Router& router, int job, const RipUpParams& params, Random& random) {
  Layout& layout = router.layout();
  Trial trial(router);
  Wire wire = trial.lift(job);
  const Score old = score_of(wire);
  for (int count = 1 + random.below(most_branches_redone); count > 0 && !wire.branches.empty(); --count) {
    wire.branches.erase(wire.branches.begin() + random.below(std::ssize(wire.branches)));
  }
  router.builder().tidy(layout.job(job), wire);
  TreeRules rules =
      rules_for(layout, params, random, 1 + (params.crossing_cost >> random.below(toll_octaves)));
  rules.limit = old.cost - wire.cost + rules.tolls.per_claim;
  router.builder().connect(layout.job(job), wire, rules);
  std::vector<int> victims = layout.jobs_in_the_way(job, wire);
  if (score_of(wire) > old || victims.size() > most_victims) return trial.undo();

  trial.push(job, std::move(wire), victims);
  random.shuffle(victims);
  for (const int victim : victims) {
    rules = rules_for(layout, params, random, barred);
    rules.limit = trial.before().cost - layout.score().cost - trial.cost_owed(victim) + 1;
    const std::int64_t open = layout.score().open;
    fill_in(router, victim, trial.lift(victim), rules, 0);
    if (layout.score().open == open) break;
  }
  if (layout.score() > trial.before()) trial.undo();
}

void shorten_alone(Router& router, int job, const RipUpParams& params, Random& random) {
  Layout& layout = router.layout();
  Wire wire = layout.lift(job);
  router.builder().improve(layout.job(job), wire, rules_for(layout, params, random, barred),
                           params.work_limit);
  layout.lay(job, std::move(wire));
}

}  // namespace

void connect_cheapest_first(Router& router, const RipUpParams& params, Random& random) {
  Layout& layout = router.layout();
  Cost dearest = 0;
  for (int job = 0; job < layout.job_count(); ++job) {
    layout.lift(job);
    layout.lay(job, {.open = static_cast<int>(layout.job(job).terminals.size()) - 1});
    dearest = std::max(dearest, layout.cost_alone(job));
  }
  for (Cost limit = first_cost_limit; limit < 2 * dearest; limit += limit / cost_limit_growth_divisor) {
    for (const int job : open_jobs(layout, random)) {
      if (!router.may_work_until(params.work_limit)) return;
      TreeRules rules = rules_for(layout, params, random, barred);
      rules.limit = limit;
      fill_in(router, job, layout.lift(job), rules, 1);
    }
  }
}

void close_open_connections(Router& router, const RipUpParams& params, Random& random) {
  Layout& layout = router.layout();
  // Whatever the budget, a connection with a free way is not left open.
  for (const int job : open_jobs(layout, random)) {
    if (router.is_stopped()) return;
    const bool in_budget = router.may_work_until(params.work_limit);
    fill_in(router, job, layout.lift(job), rules_for(layout, params, random, barred),
            in_budget ? until_whole_board : 0);
  }
  for (int stalled = 0; stalled < params.patience && layout.score().open > 0; ++stalled) {
    const std::int64_t open = layout.score().open;
    for (const int job : open_jobs(layout, random)) {
      if (!router.may_work_until(params.work_limit)) return;
      // Steps that gain nothing are kept too: they lead to layouts where one does.
      Trial trial(router);
      const Force force{.pushes = 1 + random.below(most_pushes), .per_history = history_toll};
      push_through(router, trial, job, force, params, random);
      if (layout.score() > Score{trial.before().open, trial.before().cost + params.most_waste}) trial.undo();
    }
    if ((stalled + 1) % passes_between_fades == 0) layout.fade_history();
    if (layout.score().open < open) stalled = 0;
  }
}

void recover_cost(Router& router, const RipUpParams& params, Random& random) {
  Layout& layout = router.layout();
  const auto may_gain = [&](int job) {
    const Wire& wire = layout.wire(job);
    return wire.cost > layout.cost_alone(job) || wire.open > 0;
  };
  for (int pass = 0, stalled = 0; stalled < params.patience; ++pass) {
    const Score before = layout.score();
    const std::vector<int> jobs = shuffled_jobs(layout, random, may_gain);
    if (jobs.empty()) return;
    for (const int job : jobs) {
      if (!router.may_work_until(params.work_limit)) return;
      if (pass == 1 || pass % passes_between_exchanges == 0) {
        shorten_alone(router, job, params, random);
      } else if (layout.wire(job).open > 0 && pass % 2 == 0) {
        try_to_swap(router, job, params, random);
      } else {
        try_to_shorten(router, job, params, random);
      }
    }
    const bool gained = layout.score().open < before.open ||
                        layout.score().cost < before.cost - before.cost / least_gain_divisor;
    stalled = gained ? 0 : stalled + 1;
  }
}

void put_back(Router& router, const std::vector<Wire>& given, const RipUpParams& params, Random& random) {
  const Layout& layout = router.layout();
  const auto has_moved = [&](int job) { return !holds_all_of(layout.wire(job), given[job]); };
  for (bool gained = true; gained;) {
    gained = false;
    for (const int job : shuffled_jobs(layout, random, has_moved)) {
      if (router.is_stopped()) return;
      Trial trial(router);
      trial.lift(job);
      std::vector<int> victims = router.layout().jobs_in_the_way(job, given[job]);
      const auto moved_victims = std::ranges::count_if(victims, has_moved);
      trial.push(job, given[job], victims);
      const bool is_gain = std::ranges::count_if(victims, has_moved) <= moved_victims;
      victims.push_back(job);
      for (const int other : victims)
        fill_in(router, other, trial.lift(other), rules_for(layout, params, random, barred),
                until_whole_board);
      if (is_gain && !has_moved(job) && layout.score().open <= trial.before().open) {
        gained = true;
      } else {
        trial.undo();
      }
    }
  }
}

}  // namespace wb
