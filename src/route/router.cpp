#include "route/router.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>

namespace wb {
namespace {

// On a huge board this, and not the number of threads, limits the helpers.
constexpr std::uint64_t most_helpers_memory = std::uint64_t{1} << 31;
constexpr std::uint64_t most_helpers = 15;

// A pass that is likely to take less is over before another thread has woken and caught up.
constexpr std::uint64_t work_worth_helpers = 4000;

std::uint64_t bytes_per_helper(const Fabric::Size& size) {
  constexpr std::uint64_t for_the_queue = 1 << 20;
  return size.states * WeightedSearch::bytes_per_state_without_floods +
         size.nodes * TreeBuilder::bytes_per_node + size.slots * Layout::bytes_per_slot_of_a_replica +
         FieldTiles::bytes(size.nodes) + for_the_queue;
}

std::size_t helper_count(const Fabric::Size& size, int threads) {
  return std::min(
      {static_cast<std::uint64_t>(threads - 1), most_helpers, most_helpers_memory / bytes_per_helper(size)});
}

}  // namespace

Reason share_among_builders(const Fabric& fabric, TreeBuilder& own, std::size_t count,
                            const std::function<void(std::size_t, TreeBuilder&)>& task) {
  constexpr std::size_t tasks_worth_a_helper = 32;
  const std::size_t helpers = std::min(helper_count(fabric.size(), tbb::this_task_arena::max_concurrency()),
                                       count / tasks_worth_a_helper);
  std::vector<Reason> stopped(1 + helpers, Reason::none);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t worker) {
    if (next >= count) return;
    std::optional<TreeBuilder> spare;
    TreeBuilder& builder = worker == 0 ? own : spare.emplace(fabric, own.search().stop());
    for (std::size_t index = next++; index < count; index = next++) task(index, builder);
    stopped[worker] = builder.search().stopped();
  };
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, stopped.size(), work); });
  return std::ranges::max(stopped);
}

void share_light_work(std::size_t count, const std::function<void(std::size_t)>& task) {
  constexpr std::size_t grain = 64;
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& range) {
      for (std::size_t index = range.begin(); index < range.end(); ++index) task(index);
    });
  });
}

// Another thread's copy of the layout. It stays in step by accepting the same proposals in the same order.
struct Router::Helper {
  Helper(const Layout& original, const Stop& stop)
      : layout(original.replica()), builder(original.fabric(), stop) {}

  Layout layout;
  TreeBuilder builder;
};

// One pass under way.
class Router::Turns {
 public:
  struct Outcome {
    Proposal proposal;
    std::uint64_t work = 0;
    std::atomic<int> is_ready = 0;
  };

  // How far a worker's layout has come.
  struct Cursor {
    std::size_t accepted = 0;
    std::uint64_t work = 0;
  };

  Turns(const Pass& pass, std::uint64_t budget, const Stop& stop)
      : pass_(pass), budget_(budget), stop_(stop), outcomes_(pass.turns.size()) {}

  bool are_all_taken() const { return next_ >= outcomes_.size(); }
  bool was_cut_short() const { return cut_short_; }
  const std::vector<Outcome>& outcomes() const { return outcomes_; }

  // Frees the wires that the pass has replaced.
  void discard() {
    share_light_work(outcomes_.size(), [this](std::size_t turn) { outcomes_[turn].proposal = {}; });
  }

  // A worker waits only for turns that another has begun, so any number of workers will finish.
  void take(Worker worker, Cursor& cursor) {
    for (std::size_t turn = next_++; turn < outcomes_.size(); turn = next_++) {
      guarded([&] { take_turn(worker, cursor, turn); });
      outcomes_[turn].is_ready = 1;
      outcomes_[turn].is_ready.notify_all();
    }
  }

  void catch_up(Worker worker, Cursor& cursor, std::size_t end) {
    for (; cursor.accepted < end; ++cursor.accepted) {
      const Outcome& outcome = outcomes_[cursor.accepted];
      outcome.is_ready.wait(0);
      const std::uint64_t before = worker.work();
      accept(worker.layout, outcome.proposal);
      cursor.work += outcome.work + worker.work() - before;
    }
  }

  // An exception that reached TBB would cancel the work of other boards.
  template <typename Action>
  void guarded(Action action) {
    try {
      if (!failed_) action();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void take_turn(Worker worker, Cursor& cursor, std::size_t turn) {
    catch_up(worker, cursor, pass_.turns[turn].sees);
    if (cursor.work >= budget_) return;
    if (stop_.requested()) {
      cut_short_ = true;
      return;
    }
    Random random(Random(pass_.seed + turn).next());
    const std::uint64_t before = worker.work();
    outcomes_[turn].proposal = pass_.propose(worker, pass_.turns[turn].job, random);
    outcomes_[turn].work = worker.work() - before;
  }

  const Pass& pass_;
  std::uint64_t budget_;
  Stop stop_;
  std::vector<Outcome> outcomes_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> cut_short_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

Router::Router(Layout& layout, TreeBuilder& builder, const RouteOptions& options)
    : own_{layout, builder},
      options_(options),
      helpers_(helper_count(layout.fabric().size(), tbb::this_task_arena::max_concurrency())),
      work_correction_(-own_.work()),
      last_turn_work_(layout.score().cost / step_cost / std::max(1, layout.job_count())),
      winding_down_(options.stop) {
  if (const auto deadline = options.stop.deadline) {
    winding_down_.deadline = *deadline - (*deadline - std::chrono::steady_clock::now()) / 5;
  }
}

Router::~Router() {
  if (options_.statistics != nullptr) options_.statistics->work += work();
}

std::uint64_t Router::helpers_memory(const Fabric::Size& size, int threads) {
  return helper_count(size, threads) * bytes_per_helper(size);
}

std::vector<int> Router::run(const Pass& pass) {
  if (pass.turns.empty() || !may_work_until(pass.work_limit)) return {};
  const std::uint64_t start = work();
  const std::size_t count = pass.turns.size();
  Turns turns(pass, pass.work_limit - start, winding_down_);
  Turns::Cursor cursor;
  const auto take_part = [&] {
    turns.take(own_, cursor);
    turns.guarded([&] { turns.catch_up(own_, cursor, count); });
  };
  if (helpers_.empty() || count < 2 || count * last_turn_work_ < work_worth_helpers) {
    take_part();
  } else {
    const std::vector<LaidWire> at_start = layout().laid();
    const auto help = [&](std::unique_ptr<Helper>& helper) {
      if (turns.are_all_taken()) return;
      if (!helper) helper = std::make_unique<Helper>(layout(), options_.stop);
      helper->layout.restore(at_start);
      Turns::Cursor its_cursor;
      turns.take({helper->layout, helper->builder}, its_cursor);
    };
    // Isolated, so that a thread that waits here does not start on another board.
    tbb::this_task_arena::isolate([&] {
      tbb::task_group group;
      for (std::size_t index = 0; index < std::min(helpers_.size(), count - 1); ++index)
        group.run([&, index] { turns.guarded([&] { help(helpers_[index]); }); });
      take_part();
      group.wait();
    });
  }
  turns.rethrow();
  for (const auto& helper : helpers_) {
    if (helper) helpers_stopped_ = std::max(helpers_stopped_, helper->builder.search().stopped());
  }
  work_correction_ += start + cursor.work - work();
  last_turn_work_ = cursor.work / count;
  if (turns.was_cut_short()) wound_down_ = winding_down_.reason();

  std::vector<int> rivals;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const Turns::Outcome& outcome = turns.outcomes()[turn];
    rivals.insert(rivals.end(), outcome.proposal.rivals.begin(), outcome.proposal.rivals.end());
    if (options_.statistics != nullptr)
      options_.statistics->turns.push_back({outcome.work, turn - pass.turns[turn].sees});
  }
  turns.discard();
  return rivals;
}

bool Router::may_work_until(std::uint64_t limit) {
  if (work() >= limit || is_stopped()) return false;
  wound_down_ = winding_down_.reason();
  return wound_down_ == Reason::none;
}

Reason Router::stopped() { return std::max({builder().search().stopped(), helpers_stopped_, wound_down_}); }

void Router::report(std::string_view stage, std::int64_t in_doubt) const {
  const std::int64_t all = own_.layout.connections();
  options_.report({stage, std::max<std::int64_t>(0, all - own_.layout.score().open - in_doubt), all});
}

}  // namespace wb
