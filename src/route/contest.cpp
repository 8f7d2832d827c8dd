#include "route/contest.hpp"

#include <map>
#include "route/tune.hpp"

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
  const std::uint64_t connecting_limit = start + params.connecting_work;
  std::uint64_t recovery_left = params.recovery_work;
  std::vector<Wire> best;
  Score best_score{std::numeric_limits<std::int64_t>::max(), 0};
  const auto note = [&](const char* what) {
    if (TUNE(V, 0) > 0)
      fprintf(stderr, "%s open %ld cost %ld work %.1fM\n", what, layout.score().open,
              layout.score().cost / 16, layout.work() / 1e6);
  };
  note("alone");

  for (int attempt = 1, stalled = 0; stalled < params.patience; ++attempt) {
    const std::uint64_t left = connecting_limit - std::min(connecting_limit, layout.work());
    params.negotiation.work_limit = layout.work() + left * 3 / 4;
    params.closing.work_limit = layout.work() + left;
    negotiate(layout, params.negotiation, random);
    note("negotiated");
    close_open_connections(layout, params.closing, random);
    note("closed");
    if (layout.score().open <= best_score.open) {
      // A layout with open connections may yet be beaten, so it gets only part of what is left.
      const std::uint64_t before = layout.work();
      const bool last = layout.score().open == 0 || before >= connecting_limit;
      params.recovery.work_limit = before + (last ? recovery_left : recovery_left / 3);
      recover_cost(layout, params.recovery, random);
      recovery_left -= std::min(recovery_left, layout.work() - before);
      note("recovered");
    }
    ++stalled;
    if (layout.score() < best_score) {
      best_score = layout.score();
      best = layout.wires();
      stalled = 0;
    }
    if (best_score <= Score{0, params.cost_bound}) break;
    const std::uint64_t another_attempt = (layout.work() - start) / attempt;
    const std::uint64_t limit = best_score.open > 0 ? connecting_limit : start + params.recovery_work;
    if (!layout.may_work_until(limit -
                               std::min(limit, best_score.open > 0 ? another_attempt / 2 : another_attempt)))
      break;
    for (int fade = 0; fade < TUNE(RFADE, 8); ++fade) layout.fade_history();
  }
  layout.replace_all(std::move(best));
}

}  // namespace wb
