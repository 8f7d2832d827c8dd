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

// On an overfull board, room that a wire wastes is a connection lost, so every other attempt starts frugally.
void connect(Layout& layout, const NetlistParams& params, int attempt, Random& random) {
  const bool was_overfull = is_overfull(layout);
  if (!was_overfull || attempt % 2 == 1) negotiate(layout, params.negotiation, random);
  RipUpParams closing = params.closing;
  if (is_overfull(layout)) {
    closing.most_waste = 2 * closing.crossing_cost;
    if (was_overfull && attempt % 2 == 0) connect_cheapest_first(layout, closing, random);
    // The first attempt leaves most of the budget to the frugal ones.
    if (attempt == 1)
      closing.work_limit =
          layout.work() + (closing.work_limit - std::min(closing.work_limit, layout.work())) / 4;
  }
  close_open_connections(layout, closing, random);
}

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

void route_netlist(Layout& layout, NetlistParams params, std::uint64_t seed) {
  Random random(seed);
  const std::uint64_t start = layout.work();
  const auto left_of = [&](std::uint64_t budget) { return budget - std::min(budget, layout.work() - start); };
  std::uint64_t recovery_left = params.recovery_work;
  std::vector<Wire> best;
  Score best_score{std::numeric_limits<std::int64_t>::max(), 0};

  for (int attempts = 1, stalled = 0;; ++attempts) {
    params.negotiation.work_limit = layout.work() + left_of(params.connecting_work) / 2;
    params.closing.work_limit = start + params.connecting_work;
    connect(layout, params, attempts, random);
    if (layout.score().open <= best_score.open) {
      // A layout with open connections may yet be beaten, so it gets only part of what is left.
      const bool is_final = layout.score().open == 0 || left_of(params.connecting_work) == 0;
      const std::uint64_t before = layout.work();
      params.recovery.work_limit = before + (is_final ? recovery_left : recovery_left / 3);
      recover_cost(layout, params.recovery, random);
      recovery_left -= std::min(recovery_left, layout.work() - before);
    }
    stalled = layout.score() < best_score ? 0 : stalled + 1;
    if (stalled == 0) {
      best_score = layout.score();
      best = layout.wires();
    }

    const bool is_complete = best_score.open == 0;
    const std::uint64_t one_attempt = (layout.work() - start) / attempts;
    const bool is_affordable = is_complete ? left_of(params.recovery_work) > one_attempt
                                           : left_of(params.connecting_work) > one_attempt / 2;
    const bool is_promising = is_complete
                                  ? best_score.cost > params.cost_bound && stalled < params.patience_for_cost
                                  : stalled < params.patience_for_connections;
    if (!is_affordable || !is_promising || layout.stopped() != Reason::none) break;
    for (int fade = 0; fade < 8; ++fade) layout.fade_history();
  }
  layout.replace_all(std::move(best));
}

}  // namespace wb
