#include "grid/exact/local_proofs.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "grid/exact/crossing_proof.hpp"
#include "grid/exact/cut_proof.hpp"
#include "grid/exact/encoding.hpp"
#include "grid/exact/windows.hpp"

namespace wb::exact {
namespace {

class LocalProver {
 public:
  LocalProver(const Wiring& wiring, Findings& findings, Random& random, Allowance& allowance)
      : wiring_(wiring),
        terrain_(wiring.terrain()),
        findings_(findings),
        random_(random),
        allowance_(allowance) {}

  // Shortfalls add up only if they share no job, so each is sought among the jobs that are in none so far.
  void run(bool with_windows) {
    std::vector<int> all(terrain_.jobs().size());
    std::iota(all.begin(), all.end(), 0);
    for (const int job : all) {
      if (findings_.smallest_conflict_with(job).empty()) blameless_.insert(job);
    }
    const GridFabric& fabric = terrain_.fabric();
    by_cut(all, [&](Node node) { return fabric.position(node).row; });
    by_cut(all, [&](Node node) { return fabric.position(node).col; });
    Allowance for_each_job = allowance_.part(allowance_.left() / 4 * 3);
    for (const int job : wiring_.open_jobs()) {
      if (is_done() || for_each_job.is_spent()) break;
      if (blameless_.contains(job)) explain(job, with_windows, for_each_job);
    }
    if (!is_done()) by_crossing(all, wiring_.open(), allowance_);
  }

 private:
  bool is_done() const { return findings_.least_open() == wiring_.open() || allowance_.is_spent(); }

  void add(Shortfall shortfall) {
    for (const int job : shortfall.jobs) blameless_.erase(job);
    findings_.add(std::move(shortfall));
  }

  void explain(int job, bool with_windows, Allowance& allowance) {
    const Wish wish = wiring_.wish(job, random_, allowance);
    if (wish.clashes.empty()) return;
    std::set<int> rivals;
    for (const Node clash : wish.clashes) rivals.insert(wiring_.holder(clash));
    std::erase_if(rivals, [&](int rival) { return !blameless_.contains(rival); });
    rivals.insert(job);
    Allowance share = allowance.part(allowance.left() / 8);
    if (rivals.size() > 1 && by_crossing({rivals.begin(), rivals.end()}, 1, share)) return;
    if (by_cut({blameless_.begin(), blameless_.end()},
               slope_between(terrain_, wish.way.front(), wish.way.back(), allowance)))
      return;
    if (!with_windows || by_window(wish.clashes.front(), allowance)) return;
    if (wish.clashes.size() > 1) by_window(wish.clashes.back(), allowance);
  }

  bool by_cut(const std::vector<int>& jobs, const Height& height) {
    if (is_done()) return false;
    Shortfall shortfall = find_cut(terrain_, jobs, height, allowance_);
    if (shortfall.open == 0) return false;
    std::vector<int> conflict = shortfall.jobs;
    std::stable_partition(conflict.begin(), conflict.end(),
                          [&](int job) { return wiring_.wire(job).open == 0; });
    conflict.resize(conflict.size() + 1 - shortfall.open);
    Allowance share = allowance_.part(allowance_.left() / 4);
    const auto is_conflict = [&](std::span<const int> rest, Allowance& part) {
      return find_cut(terrain_, rest, height, part).open > 0;
    };
    findings_.add({shrink_conflict(std::move(conflict), share, is_conflict), 1});
    add(std::move(shortfall));
    return true;
  }

  bool by_crossing(const std::vector<int>& jobs, int most, Allowance& allowance) {
    Allowance share = allowance.part(allowance.left() / 4 * 3);
    const int open = open_by_crossing(terrain_, jobs, most, share);
    if (open == 0) return false;
    if (open > 1) findings_.add({jobs, open});
    const auto is_conflict = [&](std::span<const int> rest, Allowance& part) {
      return open_by_crossing(terrain_, rest, 1, part) > 0;
    };
    add({shrink_conflict(jobs, allowance, is_conflict), 1});
    return true;
  }

  bool by_window(Node clash, Allowance& allowance) {
    constexpr std::uint64_t steps_for_a_window = 2'000'000;
    const Position at = terrain_.fabric().position(clash);
    for (const int radius : {3, 6, 11}) {
      const std::optional<Puzzle> puzzle = terrain_.surroundings(
          clash, Span{at, at}.grown(radius, terrain_.extent()), most_clauses_in_window / 20);
      if (allowance.is_spent() || !puzzle || Encoding::clause_count(*puzzle) > most_clauses_in_window) break;
      std::vector<int> jobs = puzzle->jobs();
      std::erase_if(jobs, [&](int job) { return !blameless_.contains(job); });
      Encoding encoding(*puzzle, random_.next());
      Allowance share = allowance.part(steps_for_a_window * (1 + radius / 3));
      if (encoding.can_complete(jobs, share) != Answer::no) continue;
      Allowance shrinking = allowance.part(steps_for_a_window);
      add({encoding.least_conflict(encoding.to_blame(jobs), shrinking), 1});
      return true;
    }
    return false;
  }

  const Wiring& wiring_;
  const Terrain& terrain_;
  Findings& findings_;
  Random& random_;
  Allowance& allowance_;
  std::set<int> blameless_;
};

}  // namespace

void seek_local_proofs(const Wiring& wiring, Findings& findings, bool with_windows, Random& random,
                       Allowance& allowance) {
  LocalProver(wiring, findings, random, allowance).run(with_windows);
}

}  // namespace wb::exact
