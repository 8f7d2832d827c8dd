// The free cells of a layer as a graph of runs: stretches of a row from one obstacle to the next.
//
// A shortest path never leaves a run and comes back to it. So where taking out one run would split the graph,
// a search need only go on into the part that holds its target. Each link knows which part it leads into.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/bit_grid.hpp"
#include "model/position.hpp"

namespace wb {

class RunGraph {
 public:
  // Successive run numbers, which may wrap round.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    bool contains(int run) const { return static_cast<std::uint32_t>(run) - first < count; }
  };

  // From a run to one that it touches in the row above or below.
  struct Link {
    int run = 0;
    int row = 0;
    int left = 0;  // The columns that the two share.
    int right = 0;
    Range beyond;  // The runs that it leads to without coming back.
  };

  struct Size {
    std::int64_t runs = 0;
    std::int64_t contacts = 0;  // Pairs of runs that touch.
  };

  // Far quicker than building the graph.
  static Size size_of(const BitGrid& blocked);
  static std::uint64_t memory(const Size& size);

  explicit RunGraph(const BitGrid& blocked);

  int run_count() const { return static_cast<int>(starts_.size()); }
  int run_at(const Position& free_cell) const;
  bool connects(int first, int second) const { return regions_[first] == regions_[second]; }

  // Those that lead down come first, from right to left.
  std::span<const Link> links_of(int run) const {
    return {links_.data() + first_links_[run], links_.data() + first_links_[run + 1]};
  }

 private:
  struct Start {
    int row = 0;
    int col = 0;
    int run = 0;
  };

  std::vector<Start> starts_;  // In reading order.
  std::vector<int> first_links_;
  std::vector<Link> links_;
  std::vector<int> regions_;
};

}  // namespace wb
