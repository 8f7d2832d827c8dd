#include "grid/exact/exact_search.hpp"

#include <algorithm>
#include <set>

#include "grid/exact/cut_proof.hpp"
#include "grid/exact/encoding.hpp"
#include "grid/exact/local_proofs.hpp"
#include "grid/exact/sweep.hpp"
#include "grid/exact/windows.hpp"

namespace wb::exact {
namespace {

// A room is a part of the board that no wire can leave; often all of it.
constexpr std::size_t most_cells_in_rooms = 20'000;
constexpr std::uint64_t most_clauses_in_room = 600'000;

int open_among(const Wiring& wiring, const std::vector<int>& jobs) {
  int open = 0;
  for (const int job : jobs) open += wiring.wire(job).open;
  return open;
}

// An equal share of what is left, for the room at `index`.
Allowance share_for(std::size_t index, const std::vector<Puzzle>& rooms, Allowance& allowance) {
  return allowance.part(allowance.left() / (rooms.size() - index));
}

}  // namespace

ExactSearch::ExactSearch(const GridFabric& fabric, std::vector<Job> jobs, const RouteOptions& options)
    : terrain_(fabric, std::move(jobs)), options_(options), random_(options.seed) {}

bool ExactSearch::claim_memory(std::uint64_t clauses) const {
  constexpr std::uint64_t bytes_per_room_cell = 600;
  const std::uint64_t nodes = terrain_.node_count();
  return options_.may_take(nodes * (Wiring::bytes_per_node + cut_proof_bytes_per_node) + sweep_bytes +
                           std::min(nodes, 2 * most_cells_in_rooms) * bytes_per_room_cell +
                           (clauses == 0 ? 0 : clauses * Sat::bytes_per_clause + Sat::bytes_for_learning));
}

void ExactSearch::improve(std::vector<Wire>& wires, const ExactBudget& budget) {
  constexpr std::uint64_t least_steps_per_node = 4;
  const Stop& stop = options_.stop;
  if (budget.local_proofs < least_steps_per_node * terrain_.node_count() || !claim_memory(0)) return;
  Wiring wiring(terrain_, wires);
  const auto is_settled = [&] { return wiring.open() == findings_.least_open(); };

  Allowance sweeping(budget.sweep, stop);
  const std::vector<Puzzle> rooms = open_rooms(wiring, sweeping);
  for (std::size_t index = 0; index < rooms.size(); ++index) {
    if (findings_.least_open_among(rooms[index].jobs()) > 0) continue;
    Allowance share = share_for(index, rooms, sweeping);
    if (const auto solution = sweep_diagonals(rooms[index], share)) adopt(wiring, rooms[index], *solution);
  }
  if (wiring.open() == 0) return;

  const bool with_windows = budget.windows > 0 && claim_memory(most_clauses_in_window);
  Allowance repairing(with_windows ? budget.windows : 0, stop);
  repair_in_windows(wiring, repairing);
  Allowance proving(budget.local_proofs, stop);
  if (!is_settled()) seek_local_proofs(wiring, findings_, with_windows, random_, proving);

  Allowance solving(budget.solver, stop);
  Allowance shrinking(budget.shrinking, stop);
  for (std::size_t index = 0; index < rooms.size(); ++index) {
    Allowance share = share_for(index, rooms, solving);
    solve_room(wiring, rooms[index], share, shrinking);
  }
}

std::vector<Puzzle> ExactSearch::open_rooms(const Wiring& wiring, Allowance& allowance) const {
  constexpr std::uint64_t steps_per_cell = 20;
  std::vector<Puzzle> rooms;
  std::set<int> housed;
  std::size_t cells_left = most_cells_in_rooms;
  for (const int job : wiring.open_jobs()) {
    if (allowance.is_spent()) break;
    if (housed.contains(job)) continue;
    std::optional<Puzzle> room =
        terrain_.surroundings(terrain_.jobs()[job].terminals.front().front(), terrain_.extent(), cells_left);
    allowance.spend(steps_per_cell * (room ? room->vertices().size() : cells_left));
    if (!room) continue;
    cells_left -= room->vertices().size();
    for (const int member : room->jobs()) housed.insert(member);
    rooms.push_back(std::move(*room));
  }
  return rooms;
}

void ExactSearch::adopt(Wiring& wiring, const Puzzle& room, const Solution& solution) const {
  for (std::size_t task = 0; task < solution.size(); ++task) {
    const int job = room.tasks()[task].job;
    wiring.replace(job, wire_from(terrain_.jobs()[job], solution[task]));
  }
}

void ExactSearch::repair_in_windows(Wiring& wiring, Allowance& allowance) {
  const int patience = options_.tries(12);
  for (int failures = 0; wiring.open() > findings_.least_open();) {
    std::vector<int> jobs = wiring.open_jobs();
    random_.shuffle(jobs);
    for (const int job : jobs) {
      if (failures == patience || allowance.is_spent()) return;
      Allowance share = allowance.part(allowance.left() / 2 + 1);
      const Wish wish = wiring.wish(job, random_, share);
      failures = grant_wish(wiring, wish, random_.next(), share) ? 0 : failures + 1;
    }
  }
}

void ExactSearch::solve_room(Wiring& wiring, const Puzzle& room, Allowance& whole, Allowance& shrinking) {
  constexpr std::uint64_t least_steps_per_clause = 100;
  constexpr std::uint64_t clauses_with_good_prospects = 60'000;
  const std::vector<int> jobs = room.jobs();
  const auto is_settled = [&] {
    return open_among(wiring, jobs) == findings_.least_open_among(jobs) ||
           wiring.open() == findings_.least_open();
  };
  std::vector<int> conflict = findings_.smallest_conflict_among(jobs);
  const std::uint64_t clauses = Encoding::clause_count(room);
  if ((is_settled() && conflict.size() <= 2) || clauses > most_clauses_in_room ||
      clauses * least_steps_per_clause > whole.left() || whole.is_spent() || !claim_memory(clauses))
    return;

  Allowance allowance = whole.part(whole.left() / (clauses > clauses_with_good_prospects ? 3 : 1));
  Encoding encoding(room, random_.next());
  if (conflict.empty()) {
    Allowance share = allowance.part(allowance.left() / 4 * 3);
    const Answer answer = encoding.can_complete(jobs, share);
    if (answer == Answer::yes) return adopt(wiring, room, encoding.solution());
    if (answer == Answer::no) findings_.add({conflict = encoding.to_blame(jobs), 1});
  }
  while (!is_settled()) {
    const int open = open_among(wiring, jobs);
    const Answer answer = encoding.can_leave(open - 1, allowance);
    if (answer == Answer::unknown) break;
    answer == Answer::yes ? adopt(wiring, room, encoding.solution()) : findings_.add({jobs, open});
  }
  conflict = findings_.smallest_conflict_among(jobs);
  if (conflict.size() > 2) findings_.add({encoding.least_conflict(std::move(conflict), shrinking), 1});
}

}  // namespace wb::exact
