#include "route/netlist_router.hpp"

#include <map>

namespace wb {
namespace {

// Far from every connection can be made.
bool is_overfull(const Layout& layout) {
  std::size_t connections = 0;
  for (int job = 0; job < layout.job_count(); ++job) connections += layout.job(job).terminals.size() - 1;
  return layout.score().open > 3 + static_cast<std::int64_t>(connections / 10);
}

// Fresh attempts at one layout, with their budgets and the best outcome so far.
class Attempts {
 public:
  Attempts(Router& router, const NetlistParams& params)
      : router_(router),
        layout_(router.layout()),
        params_(params),
        random_(router.options().seed),
        start_(router.work()),
        recovery_left_(params.recovery_work) {}

  // On an overfull board, room that a wire wastes is a connection lost, so every other attempt starts
  // frugally.
  void make_connections() {
    ++count_;
    const bool starts_frugally = is_overfull(layout_) && count_ % 2 == 0;
    if (!starts_frugally) {
      NegotiationParams negotiation = params_.negotiation;
      negotiation.work_limit = router_.work() + left_of(params_.connecting_work) / 2;
      negotiate(router_, negotiation, random_);
    }
    RipUpParams closing = params_.closing;
    closing.work_limit = start_ + params_.connecting_work;
    if (is_overfull(layout_)) {
      closing.most_waste = 2 * closing.crossing_cost;
      if (starts_frugally) connect_cheapest_first(router_, closing, random_);
      // The first attempt leaves most of the budget to the frugal ones.
      if (count_ == 1) closing.work_limit = router_.work() + left_of(params_.connecting_work) / 4;
    }
    close_open_connections(router_, closing, random_);
  }

  void lower_cost() {
    if (layout_.score().open > best_score_.open) return;
    // A layout with open connections may yet be beaten, so it gets only part of what is left.
    const bool is_final = layout_.score().open == 0 || left_of(params_.connecting_work) == 0;
    const std::uint64_t before = router_.work();
    RipUpParams recovery = params_.recovery;
    recovery.work_limit = before + (is_final ? recovery_left_ : recovery_left_ / 3);
    recover_cost(router_, recovery, random_);
    recovery_left_ -= std::min(recovery_left_, router_.work() - before);
  }

  void keep_if_best() {
    stalled_ = layout_.score() < best_score_ ? 0 : stalled_ + 1;
    if (stalled_ > 0) return;
    best_score_ = layout_.score();
    best_ = layout_.wires();
  }

  bool is_another_worthwhile() {
    if (router_.stopped() != Reason::none) return false;
    const std::uint64_t one_attempt = (router_.work() - start_) / count_;
    if (best_score_.open > 0) {
      return left_of(params_.connecting_work) > one_attempt / 2 &&
             stalled_ < params_.patience_for_connections;
    }
    return left_of(params_.recovery_work) > one_attempt && best_score_.cost > params_.cost_bound &&
           stalled_ < params_.patience_for_cost;
  }

  void forget_most_history() {
    constexpr int fades = 8;
    for (int fade = 0; fade < fades; ++fade) layout_.fade_history();
  }

  void restore_best() { layout_.replace_all(std::move(best_)); }

 private:
  std::uint64_t left_of(std::uint64_t budget) const {
    return budget - std::min(budget, router_.work() - start_);
  }

  Router& router_;
  Layout& layout_;
  const NetlistParams& params_;
  Random random_;
  std::uint64_t start_;
  std::uint64_t recovery_left_;
  int count_ = 0;
  int stalled_ = 0;
  std::vector<Wire> best_;
  Score best_score_{std::numeric_limits<std::int64_t>::max(), 0};
};

}  // namespace

void Netlist::add_pieces(const Job& job, Wire wire, TreeBuilder& builder) {
  if (wire.branches.empty()) return;
  if (wire.open == 0) {
    jobs.push_back(job);
    alone.push_back(std::move(wire));
    return;
  }
  const std::vector<int> piece_of = builder.piece_numbers(job, wire);
  std::map<int, std::pair<Job, Wire>> pieces;
  for (std::size_t branch = 0; branch < wire.branches.size(); ++branch) {
    pieces[piece_of[job.terminals.size() + branch]].second.branches.push_back(
        std::move(wire.branches[branch]));
  }
  for (std::size_t terminal = 0; terminal < job.terminals.size(); ++terminal) {
    const auto piece = pieces.find(piece_of[terminal]);
    if (piece != pieces.end()) piece->second.first.terminals.push_back(job.terminals[terminal]);
  }
  for (auto& [number, piece] : pieces) {
    piece.first.net = job.net;
    builder.tidy(piece.first, piece.second);
    jobs.push_back(std::move(piece.first));
    alone.push_back(std::move(piece.second));
  }
}

std::uint64_t Netlist::node_count() const {
  std::uint64_t count = 0;
  for (const Wire& wire : alone) {
    for (const Branch& branch : wire.branches) count += branch.size();
  }
  return count;
}

void route_netlist(Router& router, const NetlistParams& params) {
  Attempts attempts(router, params);
  while (true) {
    attempts.make_connections();
    attempts.lower_cost();
    attempts.keep_if_best();
    if (!attempts.is_another_worthwhile()) break;
    attempts.forget_most_history();
  }
  attempts.restore_best();
}

void complete_netlist(Router& router, const NetlistParams& params, std::vector<Wire> given) {
  Layout& layout = router.layout();
  for (int job = 0; job < layout.job_count(); ++job) router.builder().tidy(layout.job(job), given[job]);
  layout.replace_all(given);
  Random random(router.options().seed);
  RipUpParams closing = params.closing;
  closing.work_limit = router.work() + params.connecting_work / 2;
  close_open_connections(router, closing, random);
  if (layout.score().open > 0 && router.stopped() == Reason::none) {
    const std::vector<Wire> closed = layout.wires();
    const std::int64_t open = layout.score().open;
    route_netlist(router, params);
    if (layout.score().open >= open) layout.replace_all(closed);
  }
  put_back(router, given, closing, random);
}

}  // namespace wb
