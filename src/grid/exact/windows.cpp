#include "grid/exact/windows.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "grid/exact/encoding.hpp"
#include "model/disjoint_sets.hpp"

namespace wb::exact {
namespace {

class WindowRepair {
 public:
  WindowRepair(Wiring& wiring, const Wish& wish, std::uint64_t seed)
      : wiring_(wiring), terrain_(wiring.terrain()), fabric_(terrain_.fabric()), seed_(seed) {
    Links links = links_of(wiring.wire(wish.job));
    for (std::size_t index = 1; index < wish.way.size(); ++index)
      links.emplace_back(wish.way[index - 1], wish.way[index]);
    changed_.emplace(wish.job, wire_from(terrain_.jobs()[wish.job], links));
    for (const Node node : wish.clashes) clashes_.push_back(fabric_.position(node));
  }

  bool run(Allowance& allowance) {
    while (!clashes_.empty()) {
      if (!settle_first_clash(allowance)) return false;
    }
    for (auto& [job, wire] : changed_) wiring_.replace(job, std::move(wire));
    return true;
  }

 private:
  bool settle_first_clash(Allowance& allowance) {
    constexpr std::uint64_t steps_per_clause = 150;
    constexpr int most_undecided = 2;
    Span last;
    for (int radius = 2, undecided = 0; undecided < most_undecided; radius += 1 + radius / 3) {
      if (last == terrain_.extent() || allowance.is_spent()) return false;
      const Span box = window(radius);
      if (box == std::exchange(last, box)) continue;
      const std::uint64_t cells = std::uint64_t{1} * (box.high.row - box.low.row + 1) *
                                  (box.high.col - box.low.col + 1) * (box.high.layer + 1);
      if (cells > most_clauses_in_window / 10) return false;
      std::map<int, Links> outside;
      const Puzzle puzzle = cut_out(box, outside);
      const std::uint64_t clauses = Encoding::clause_count(puzzle);
      if (clauses > most_clauses_in_window) return false;
      Encoding encoding(puzzle, seed_);
      Allowance share = allowance.part(steps_per_clause * (clauses + 10'000));
      const Answer answer = encoding.can_complete(puzzle.jobs(), share);
      if (answer == Answer::yes) {
        paste(puzzle, encoding.solution(), std::move(outside));
        std::erase_if(clashes_, [&](const Position& clash) { return box.covers(clash); });
        return true;
      }
      if (answer == Answer::unknown) ++undecided;
    }
    return false;
  }

  // No clash may be on its rim, where wires are fixed.
  Span window(int radius) const {
    Span box = Span{clashes_.front(), clashes_.front()}.grown(radius, terrain_.extent());
    for (Span before; std::exchange(before, box) != box;) {
      for (const Position& clash : clashes_) {
        if (box.covers(clash)) box.add(Span{clash, clash}.grown(1 + radius / 2, terrain_.extent()));
      }
    }
    return box;
  }

  // `outside` gets the moves that stay, for each job in the window.
  Puzzle cut_out(const Span& box, std::map<int, Links>& outside) const {
    std::vector<Node> cells;
    for (int row = box.low.row; row <= box.high.row; ++row) {
      const Node last = fabric_.node({row, box.high.col, box.high.layer});
      for (Node node = fabric_.node({row, box.low.col, 0}); node <= last; ++node) {
        if (wiring_.holder(node) != Wiring::nobody) outside[wiring_.holder(node)];
        if (!fabric_.is_wall(node)) cells.push_back(node);
      }
    }
    for (const auto& [job, wire] : changed_) outside[job];
    Puzzle puzzle(fabric_);
    std::set<Node> fixed;
    for (auto& [job, links] : outside) {
      for (const auto& [piece, terminals] : pieces_within(job, box, links)) {
        for (const Terminal& terminal : terminals) fixed.insert(terminal.front());
        puzzle.add_task(job, terminals);
      }
    }
    for (const Node node : cells) {
      if (!fixed.contains(node)) puzzle.add_free(node);
    }
    return puzzle;
  }

  // For each piece of the wire in the box: its pins, and the cells from which it leaves.
  std::map<int, std::vector<Terminal>> pieces_within(int job, const Span& box, Links& outside) const {
    const auto changed = changed_.find(job);
    const Links links = links_of(changed == changed_.end() ? wiring_.wire(job) : changed->second);
    std::map<Node, int> numbers;
    std::set<Node> ends;
    DisjointSets pieces(2 * links.size());
    for (const auto& [from, to] : links) {
      const bool is_inside = box.covers(fabric_.position(from)) && box.covers(fabric_.position(to));
      if (!is_inside) outside.emplace_back(from, to);
      int other = -1;
      for (const Node node : {from, to}) {
        if (!box.covers(fabric_.position(node))) continue;
        const Node first = terrain_.cells_of(node).front();
        const int number = numbers.emplace(first, static_cast<int>(numbers.size())).first->second;
        if (!is_inside || fabric_.is_wall(node)) ends.insert(first);
        if (other >= 0) pieces.join(other, number);
        other = number;
      }
    }
    std::map<int, std::vector<Terminal>> terminals;
    for (const Node end : ends) {
      const std::span<const Node> cells = terrain_.cells_of(end);
      terminals[pieces.find(numbers.at(end))].emplace_back(cells.begin(), cells.end());
    }
    return terminals;
  }

  void paste(const Puzzle& puzzle, const Solution& solution, std::map<int, Links> wires) {
    for (std::size_t task = 0; task < solution.size(); ++task) {
      Links& links = wires.at(puzzle.tasks()[task].job);
      links.insert(links.end(), solution[task].begin(), solution[task].end());
    }
    for (const auto& [job, links] : wires) changed_[job] = wire_from(terrain_.jobs()[job], links);
  }

  Wiring& wiring_;
  const Terrain& terrain_;
  const GridFabric& fabric_;
  std::uint64_t seed_;
  std::map<int, Wire> changed_;
  std::vector<Position> clashes_;
};

}  // namespace

bool grant_wish(Wiring& wiring, const Wish& wish, std::uint64_t seed, Allowance& allowance) {
  return !wish.way.empty() && WindowRepair(wiring, wish, seed).run(allowance);
}

}  // namespace wb::exact
