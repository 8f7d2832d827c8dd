// What has been proved about a board so far.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "grid/exact/allowance.hpp"
#include "grid/exact/terrain.hpp"

namespace wb::exact {

class Findings {
 public:
  void add(Shortfall shortfall);

  // The sum over shortfalls that share no job.
  int least_open() const { return least_open_; }
  int least_open_among(std::span<const int> jobs) const;

  // The fewest jobs known not to fit together; empty if there are none.
  std::vector<int> smallest_conflict() const;
  std::vector<int> smallest_conflict_among(std::span<const int> jobs) const;
  std::vector<int> smallest_conflict_with(int job) const;

 private:
  using Filter = std::function<bool(const Shortfall&)>;
  int disjoint_sum(const Filter& counts) const;
  std::vector<int> smallest(const Filter& counts) const;

  std::vector<Shortfall> shortfalls_;  // The smallest first.
  int least_open_ = 0;
};

// Drops as many of a conflict's jobs as the allowance lets it, in ever smaller groups.
std::vector<int> shrink_conflict(std::vector<int> jobs, Allowance& allowance,
                                 const std::function<bool(std::span<const int>, Allowance&)>& is_conflict);

}  // namespace wb::exact
