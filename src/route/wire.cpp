#include "route/wire.hpp"

#include <algorithm>
#include <bitset>

namespace wb {
namespace {

struct End {
  Node node;
  std::size_t branch;

  friend auto operator<=>(const End&, const End&) = default;
};

// Finds the branches that end at a node.
class Ends {
 public:
  explicit Ends(const std::vector<Branch>& branches) {
    for (std::size_t index = 0; index < branches.size(); ++index) {
      for (const Node node : {branches[index].front(), branches[index].back()}) {
        ends_.push_back({node, index});
        maybe_end_.set(node % maybe_end_.size());
      }
    }
    std::sort(ends_.begin(), ends_.end());
  }

  std::span<const End> at(Node node) const {
    if (!maybe_end_.test(node % maybe_end_.size())) return {};
    const auto first = std::lower_bound(ends_.begin(), ends_.end(), End{node, 0});
    return {first, std::find_if(first, ends_.end(), [&](const End& end) { return end.node != node; })};
  }

 private:
  std::vector<End> ends_;
  std::bitset<2039> maybe_end_;  // Spares most nodes the binary search.
};

void drop_empty(std::vector<Branch>& branches) {
  std::erase_if(branches, [](const Branch& branch) { return branch.size() < 2; });
}

void split_at_forks(std::vector<Branch>& branches) {
  const Ends ends(branches);
  for (std::size_t index = 0, count = branches.size(); index < count; ++index) {
    for (std::size_t at = branches[index].size() - 2; at > 0; --at) {
      if (ends.at(branches[index][at]).empty()) continue;
      Branch tail(branches[index].begin() + static_cast<std::ptrdiff_t>(at), branches[index].end());
      branches[index].resize(at + 1);
      branches.push_back(std::move(tail));
    }
  }
}

void cut_loose_ends(std::vector<Branch>& branches, const std::function<bool(Node)>& is_terminal) {
  const Ends ends(branches);
  const auto remains = [&](const End& end) { return !branches[end.branch].empty(); };
  std::vector<Node> suspects;
  for (const Branch& branch : branches) suspects.insert(suspects.end(), {branch.front(), branch.back()});
  while (!suspects.empty()) {
    const Node node = suspects.back();
    suspects.pop_back();
    const std::span<const End> here = ends.at(node);
    if (is_terminal(node) || std::count_if(here.begin(), here.end(), remains) != 1) continue;
    Branch& loose = branches[std::find_if(here.begin(), here.end(), remains)->branch];
    suspects.push_back(loose.front() == node ? loose.back() : loose.front());
    loose.clear();
  }
  drop_empty(branches);
}

void join_end_to_end(std::vector<Branch>& branches, const std::function<bool(Node)>& is_terminal) {
  const Ends ends(branches);
  for (std::size_t index = 0; index < branches.size(); ++index) {
    Branch& branch = branches[index];
    for (int side = 0; side < 2 && !branch.empty(); ++side) {
      std::reverse(branch.begin(), branch.end());
      for (std::size_t last = index; ends.at(branch.back()).size() == 2 && !is_terminal(branch.back());) {
        const std::span<const End> pair = ends.at(branch.back());
        last = pair[0].branch == last ? pair[1].branch : pair[0].branch;
        Branch& next = branches[last];
        if (next.front() != branch.back()) std::reverse(next.begin(), next.end());
        branch.insert(branch.end(), next.begin() + 1, next.end());
        next.clear();
      }
    }
  }
  drop_empty(branches);
}

}  // namespace

std::vector<Node> cut_out(Wire& wire, std::size_t reach, const std::function<bool(Node)>& goes) {
  std::vector<Node> cut;
  std::vector<Branch> kept;
  for (Branch& branch : wire.branches) {
    const auto at = [&](std::size_t index) { return branch.begin() + static_cast<std::ptrdiff_t>(index); };
    std::size_t first = 0;  // Of the stretch that may stay.
    std::size_t done = 0;
    const auto keep_until = [&](std::size_t end) {
      if (end <= first + reach / 2 + 1) return;  // A short remnant would only pin the new wire down.
      cut.insert(cut.end(), at(done), at(first));
      kept.emplace_back(at(first), at(end));
      done = end;
    };
    for (std::size_t index = 0; index < branch.size(); ++index) {
      if (!goes(branch[index])) continue;
      keep_until(index - std::min(index, reach));
      first = index + reach + 1;
    }
    if (first == 0) {
      kept.push_back(std::move(branch));
    } else {
      keep_until(branch.size());
      cut.insert(cut.end(), at(done), branch.end());
    }
  }
  wire.branches = std::move(kept);
  return cut;
}

bool holds_all_of(const Wire& wire, const Wire& part) {
  std::vector<Node> nodes;
  for (const Branch& branch : wire.branches) nodes.insert(nodes.end(), branch.begin(), branch.end());
  std::ranges::sort(nodes);
  return std::ranges::all_of(part.branches, [&](const Branch& branch) {
    return std::ranges::all_of(branch, [&](Node node) { return std::ranges::binary_search(nodes, node); });
  });
}

void tidy_branches(std::vector<Branch>& paths, const std::function<bool(Node)>& is_terminal) {
  drop_empty(paths);
  const auto joins_terminals = [&](const Branch& path) {
    return is_terminal(path.front()) && is_terminal(path.back());
  };
  if (std::all_of(paths.begin(), paths.end(), joins_terminals)) return;
  split_at_forks(paths);
  cut_loose_ends(paths, is_terminal);
  join_end_to_end(paths, is_terminal);
}

}  // namespace wb
