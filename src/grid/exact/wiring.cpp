#include "grid/exact/wiring.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

#include "model/disjoint_sets.hpp"

namespace wb::exact {

Wiring::Wiring(const Terrain& terrain, std::vector<Wire>& wires)
    : terrain_(terrain), wires_(wires), holder_(terrain.node_count(), nobody) {
  for (int job = 0; job < std::ssize(wires); ++job) hold(job);
}

void Wiring::hold(int job) {
  open_ += wires_[job].open;
  for (const std::vector<Branch>* parts :
       {&terrain_.jobs()[job].terminals, &std::as_const(wires_[job].branches)}) {
    for (const Branch& part : *parts) {
      for (const Node node : part) holder_[node] = job;
    }
  }
}

std::vector<int> Wiring::open_jobs() const {
  std::vector<int> jobs;
  for (int job = 0; job < std::ssize(wires_); ++job) {
    if (wires_[job].open > 0) jobs.push_back(job);
  }
  return jobs;
}

void Wiring::replace(int job, Wire wire) {
  open_ -= wires_[job].open;
  for (const Branch& branch : wires_[job].branches) {
    for (const Node node : branch) {
      if (holder_[node] == job) holder_[node] = nobody;
    }
  }
  wires_[job] = std::move(wire);
  hold(job);
}

std::vector<Node> Wiring::random_piece(int job, Random& random) const {
  std::vector<Branch> parts = terrain_.jobs()[job].terminals;
  const int chosen = random.below(static_cast<int>(parts.size()));
  parts.insert(parts.end(), wires_[job].branches.begin(), wires_[job].branches.end());
  DisjointSets pieces(parts.size());
  std::map<Node, int> part_at;
  for (int part = 0; part < std::ssize(parts); ++part) {
    for (const Node node : parts[part]) pieces.join(part, part_at.emplace(node, part).first->second);
  }
  std::vector<Node> cells;
  for (const auto& [node, part] : part_at) {
    if (pieces.find(part) == pieces.find(chosen)) cells.push_back(node);
  }
  return cells;
}

// Dijkstra's search, in which a cell's price does not depend on the way into it.
Wish Wiring::wish(int job, Random& random, Allowance& allowance) const {
  constexpr Node unreached = ~Node{0};
  constexpr std::uint64_t steps_per_cell = 8;
  constexpr Cost clash_price = 40;
  using Entry = std::pair<Cost, Node>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::vector<Node> before(terrain_.node_count(), unreached);
  allowance.spend(before.size() / 16);
  for (const Node node : random_piece(job, random)) queue.emplace(0, before[node] = node);
  Wish wish{job};
  for (; !queue.empty() && allowance.left() > 0; allowance.spend(steps_per_cell)) {
    const auto [cost, node] = queue.top();
    queue.pop();
    if (cost > 0 && holder_[node] == job) {
      for (wish.way = {node}; before[wish.way.back()] != wish.way.back();)
        wish.way.push_back(before[wish.way.back()]);
      break;
    }
    for_each_beside(terrain_.fabric(), node, [&, cost = cost, node = node](Node next, const Position&) {
      if (before[next] != unreached || (terrain_.fabric().is_wall(next) && holder_[next] != job)) return;
      before[next] = node;
      const bool clashes = holder_[next] != nobody && holder_[next] != job;
      queue.emplace(cost + 1 + (clashes ? clash_price / 2 + random.below(clash_price) : 0), next);
    });
  }
  for (const Node node : wish.way) {
    if (holder_[node] != nobody && holder_[node] != job) wish.clashes.push_back(node);
  }
  return wish;
}

}  // namespace wb::exact
