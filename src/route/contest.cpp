#include "route/contest.hpp"

#include <map>

namespace wb {

void Entries::add_pieces(const Job& job, Wire wire, TreeBuilder& builder) {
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

std::uint64_t Entries::node_count() const {
  std::uint64_t count = 0;
  for (const Wire& wire : alone) {
    for (const Branch& branch : wire.branches) count += branch.size();
  }
  return count;
}

void run_contest(Layout& layout, ContestParams params, std::uint64_t seed) {
  Random random(seed);
  const std::uint64_t start = layout.work();
  const auto left_of = [&](std::uint64_t budget) { return budget - std::min(budget, layout.work() - start); };
  std::uint64_t recovery_left = params.recovery_work;
  std::vector<Wire> best;
  Score best_score{std::numeric_limits<std::int64_t>::max(), 0};

  for (int attempts = 1, stalled = 0;; ++attempts) {
    params.negotiation.work_limit = layout.work() + left_of(params.connecting_work) / 4 * 3;
    params.closing.work_limit = start + params.connecting_work;
    negotiate(layout, params.negotiation, random);
    close_open_connections(layout, params.closing, random);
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
    if (!is_affordable || !is_promising || layout.is_stopped()) break;
    for (int fade = 0; fade < 8; ++fade) layout.fade_history();
  }
  layout.replace_all(std::move(best));
}

}  // namespace wb
