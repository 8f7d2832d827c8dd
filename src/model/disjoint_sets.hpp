#pragma once

#include <numeric>
#include <vector>

namespace wb {

// Union-find over 0 to count - 1. A set's representative is its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  int find(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  // False if they were in one set already.
  bool join(int first, int second) {
    first = find(first);
    second = find(second);
    if (first == second) return false;
    (first < second ? parent_[second] : parent_[first]) = first < second ? first : second;
    return true;
  }

  // Each member's representative.
  std::vector<int> representatives() && {
    for (int& parent : parent_) parent = parent_[parent];
    return std::move(parent_);
  }

 private:
  std::vector<int> parent_;
};

}  // namespace wb
