#include "grid/cells.hpp"

#include <unordered_map>

#include "model/disjoint_sets.hpp"

namespace wb {

Links links_of(const Wire& wire) {
  Links links;
  for (const Branch& branch : wire.branches) {
    for (std::size_t index = 1; index < branch.size(); ++index)
      links.emplace_back(branch[index - 1], branch[index]);
  }
  return links;
}

Wire wire_from(const Job& job, const Links& links) {
  const int terminals = static_cast<int>(job.terminals.size());
  std::unordered_map<Node, int> numbers;
  for (int terminal = 0; terminal < terminals; ++terminal) {
    for (const Node node : job.terminals[terminal]) numbers.emplace(node, terminal);
  }
  int count = terminals;
  const auto number_of = [&](Node node) {
    const auto [entry, is_new] = numbers.emplace(node, count);
    count += is_new ? 1 : 0;
    return entry->second;
  };
  DisjointSets pieces(terminals + 2 * links.size());
  Wire wire{.open = -1};
  numbers.reserve(numbers.size() + links.size());
  bool may_go_on = false;  // The last branch ends on a cell that nothing else has come to so far.
  for (const auto& [from, to] : links) {
    const int first = number_of(from);
    const int known = count;
    const bool joins = pieces.join(first, number_of(to));
    if (joins && !(may_go_on && wire.branches.back().back() == from)) wire.branches.push_back({from});
    if (joins) wire.branches.back().push_back(to);
    may_go_on = count > known;
  }
  for (int terminal = 0; terminal < terminals; ++terminal) wire.open += pieces.find(terminal) == terminal;
  tidy_branches(wire.branches, [&](Node node) { return numbers.at(node) < terminals; });
  return wire;
}

}  // namespace wb
