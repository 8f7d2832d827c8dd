// A grid board with its jobs: whose pins are where, and parts of it as puzzles.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "grid/exact/puzzle.hpp"

namespace wb::exact {

class Terrain {
 public:
  struct Pin {
    int job = 0;
    int terminal = 0;
  };

  Terrain(const GridFabric& fabric, std::vector<Job> jobs);

  const GridFabric& fabric() const { return fabric_; }
  const std::vector<Job>& jobs() const { return jobs_; }
  std::size_t node_count() const { return fabric_.board().cell_count(); }
  Span extent() const { return fabric_.size().extent; }

  // Null for a free cell, an obstacle, and a pin that is in no job.
  const Pin* pin_at(Node node) const;

  // The cells that are joined to this one from the start: those of its terminal, or itself.
  std::span<const Node> cells_of(const Node& node) const;

  // What can be reached from `seed` within the box, with exits where the board goes on. Whatever a layout of
  // the whole board connects, this puzzle can too. Nothing if it has more cells than `most_cells`.
  std::optional<Puzzle> surroundings(Node seed, const Span& box, std::size_t most_cells) const;

 private:
  const GridFabric& fabric_;
  std::vector<Job> jobs_;
  std::unordered_map<Node, Pin> pins_;
};

// Proved: every layout leaves at least `open` of these jobs' connections open, even if no other job has a
// wire.
struct Shortfall {
  std::vector<int> jobs;  // In order.
  int open = 0;
};

}  // namespace wb::exact
