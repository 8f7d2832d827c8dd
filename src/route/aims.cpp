#include "route/aims.hpp"

#include <algorithm>

namespace wb {
namespace {

constexpr std::size_t most_aims = 4;

struct Candidate {
  Cost distance;
  std::size_t target;
  std::size_t source;

  friend auto operator<=>(const Candidate&, const Candidate&) = default;
};

// Neighbouring boxes merged, so that measuring stays linear in the size of the tree.
std::vector<Span> thinned(std::span<const Span> boxes) {
  const std::size_t group = (boxes.size() + most_sources_measured - 1) / most_sources_measured;
  std::vector<Span> merged((boxes.size() + group - 1) / group);
  for (std::size_t index = 0; index < boxes.size(); ++index) merged[index / group].add(boxes[index]);
  return merged;
}

}  // namespace

void cover_nodes(const Fabric& fabric, const std::vector<Node>& nodes, std::vector<Span>& boxes) {
  constexpr Cost most_area = 200;
  Span box;
  for (const Node node : nodes) {
    const Position at = fabric.position(node);
    Span wider = box;
    wider.add(at);
    if (Cost{wider.high.row - wider.low.row} * (wider.high.col - wider.low.col) > most_area) {
      boxes.push_back(box);
      wider = {at, at};
    }
    box = wider;
  }
  boxes.push_back(box);
}

Span keep_nearest(std::vector<Span>& targets, std::span<const Span> sources, bool cover_all) {
  const std::vector<Span> measured = thinned(sources);
  std::vector<Candidate> candidates;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    Candidate nearest{no_limit, target, 0};
    for (std::size_t source = 0; source < measured.size(); ++source) {
      const Position gap = targets[target].gap_to(measured[source]);
      nearest = std::min(nearest, {Cost{gap.row} + gap.col, target, source});
    }
    candidates.push_back(nearest);
  }
  std::sort(candidates.begin(), candidates.end());

  std::vector<Span> aims;
  Span around;
  for (const auto& [distance, target, source] : candidates) {
    if (aims.size() < most_aims) {
      if (!cover_all && distance > 2 * candidates.front().distance + 16) break;
      aims.push_back(targets[target]);
    } else if (cover_all) {
      aims.resize(most_aims + 1);
      aims.back().add(targets[target]);
    } else {
      break;
    }
    around.add(targets[target]);
    around.add(measured[source]);
  }
  targets = std::move(aims);
  return around;
}

}  // namespace wb
