#include "search/run_search.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace wb {

RunSearch::RunSearch(const RunGraph& graph) : graph_(graph), latest_(graph.run_count(), none) {}

std::optional<Path> RunSearch::find_path(const Position& source, const Position& target,
                                         std::int64_t step_limit) {
  for (const Arrival& arrival : arrivals_) latest_[arrival.run] = none;
  arrivals_.clear();
  now_.clear();
  later_.clear();
  steps_ = 0;
  const int target_run = graph_.run_at(target);
  if (!graph_.connects(graph_.run_at(source), target_run)) return Path{};
  if (!label(source, target, target_run, step_limit)) return std::nullopt;
  return walk_back(target, target_run);
}

std::uint64_t RunSearch::memory(const RunGraph::Size& size) {
  return size.runs * sizeof(int) + 2 * size.contacts * (sizeof(Arrival) + sizeof(std::uint64_t));
}

// Follows every arrival that may lie on a shortest path.
[[gnu::flatten]] bool RunSearch::label(const Position& source, const Position& target, int target_run,
                                       std::int64_t step_limit) {
  const auto estimate_of = [&](const Arrival& arrival) -> std::uint64_t {
    return arrival.distance_at(target.col) + std::abs(arrival.row - target.row);
  };
  now_.push_back(record({.run = graph_.run_at(source), .row = source.row, .col = source.col}));
  std::uint64_t estimate = estimate_of(arrivals_.front());
  std::uint64_t length = std::numeric_limits<std::uint64_t>::max();
  while (steps_ <= step_limit) {
    int index = 0;
    if (!now_.empty()) {
      index = now_.back();
      now_.pop_back();
    } else {
      if (later_.empty() || later_.front() >> 32 > length) return true;
      estimate = later_.front() >> 32;
      index = static_cast<int>(later_.front() & 0xffffffff);
      std::ranges::pop_heap(later_, std::greater{});
      later_.pop_back();
    }
    const Arrival from = arrivals_[index];
    if (from.run == target_run) length = std::min(length, estimate);
    for (const RunGraph::Link& link : graph_.links_of(from.run)) {
      ++steps_;
      if (link.run == from.from_run || !link.beyond.contains(target_run)) continue;
      const int col = std::clamp(from.col, link.left, link.right);
      const Arrival next{link.run, from.run, link.row, col, from.distance_at(col) + 1};
      if (distance_at(link.run, col) <= next.distance) continue;
      if (estimate_of(next) == estimate) {
        now_.push_back(record(next));
      } else {
        later_.push_back(estimate_of(next) << 32 | record(next));
        std::ranges::push_heap(later_, std::greater{});
      }
    }
  }
  return false;
}

int RunSearch::record(Arrival arrival) {
  arrival.earlier = latest_[arrival.run];
  latest_[arrival.run] = static_cast<int>(arrivals_.size());
  arrivals_.push_back(arrival);
  return latest_[arrival.run];
}

int RunSearch::distance_at(int run, int col) {
  int distance = std::numeric_limits<int>::max();
  for (int index = latest_[run]; index != none; index = arrivals_[index].earlier, ++steps_)
    distance = std::min(distance, arrivals_[index].distance_at(col));
  return distance;
}

// The textbook's order, a run at a time: right as far as possible, else left until there is a way down, else
// up.
RunSearch::Exit RunSearch::exit_from(int run, const Position& at, int distance) {
  int leftmost = at.col;
  int rightmost = at.col;
  for (int index = latest_[run]; index != none; index = arrivals_[index].earlier) {
    if (arrivals_[index].distance_at(at.col) != distance) continue;
    leftmost = std::min(leftmost, arrivals_[index].col);
    rightmost = std::max(rightmost, arrivals_[index].col);
  }
  const int end = rightmost > at.col ? rightmost : leftmost;
  for (const RunGraph::Link& link : graph_.links_of(run)) {
    const int col = link.row > at.row ? std::min(rightmost, link.right) : end;
    if (col >= std::max(link.left, end) && col <= link.right &&
        distance_at(link.run, col) == distance - std::abs(col - at.col) - 1)
      return {col, &link};
  }
  return {end, nullptr};
}

[[gnu::flatten]] Path RunSearch::walk_back(const Position& target, int run) {
  Position at{target.row, target.col};
  corners_.assign(1, at);
  for (int distance = distance_at(run, at.col);;) {
    const Exit exit = exit_from(run, at, distance);
    if (exit.col != at.col) {
      if (at.row != corners_.back().row) corners_.push_back(at);
      corners_.push_back({at.row, exit.col});
    }
    if (exit.link == nullptr) break;
    distance -= std::abs(exit.col - at.col) + 1;
    at = {exit.link->row, exit.col};
    run = exit.link->run;
  }
  if (at.row != corners_.back().row) corners_.push_back(at);
  return {corners_.rbegin(), corners_.rend()};
}

}  // namespace wb
