#include "grid/exact/terrain.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace wb::exact {

Terrain::Terrain(const GridFabric& fabric, std::vector<Job> jobs) : fabric_(fabric), jobs_(std::move(jobs)) {
  for (int job = 0; job < std::ssize(jobs_); ++job) {
    for (int terminal = 0; terminal < std::ssize(jobs_[job].terminals); ++terminal) {
      for (const Node node : jobs_[job].terminals[terminal]) pins_.emplace(node, Pin{job, terminal});
    }
  }
}

const Terrain::Pin* Terrain::pin_at(Node node) const {
  if (!fabric_.is_wall(node)) return nullptr;
  const auto found = pins_.find(node);
  return found == pins_.end() ? nullptr : &found->second;
}

std::span<const Node> Terrain::cells_of(const Node& node) const {
  const Pin* pin = pin_at(node);
  if (pin == nullptr) return {&node, 1};
  return jobs_[pin->job].terminals[pin->terminal];
}

std::optional<Puzzle> Terrain::surroundings(Node seed, const Span& box, std::size_t most_cells) const {
  std::vector<Node> inside{seed};
  std::vector<Node> exits;
  std::unordered_set<Node> seen{seed};
  for (std::size_t index = 0; index < inside.size(); ++index) {
    if (inside.size() > most_cells) return std::nullopt;
    const Node node = inside[index];
    for (const Node cell : cells_of(node)) {
      if (seen.insert(cell).second) inside.push_back(cell);
    }
    for_each_beside(fabric_, node, [&](Node next, const Position& there) {
      if ((!fabric_.is_wall(next) || pin_at(next) != nullptr) && seen.insert(next).second)
        (box.covers(there) ? inside : exits).push_back(next);
    });
  }
  std::ranges::sort(inside);
  Puzzle puzzle(fabric_);
  std::map<int, std::vector<Terminal>> terminals;
  for (const Node node : inside) {
    const Pin* pin = pin_at(node);
    if (pin == nullptr) {
      puzzle.add_free(node);
    } else if (const Terminal& terminal = jobs_[pin->job].terminals[pin->terminal];
               terminal.front() == node) {
      terminals[pin->job].push_back(terminal);
    }
  }
  for (const Node node : exits) puzzle.add_exit(node);
  for (const auto& [job, within] : terminals)
    puzzle.add_task(job, within, within.size() < jobs_[job].terminals.size());
  return puzzle;
}

}  // namespace wb::exact
