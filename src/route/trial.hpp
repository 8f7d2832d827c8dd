// Changes to a layout that can be taken back together.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "route/pass.hpp"

namespace wb {

class Trial {
 public:
  explicit Trial(Layout& layout) : layout_(layout), before_(layout.score()) {}

  Score before() const { return before_; }

  Wire lift(int job) {
    const LaidWire wire = layout_.lift(job);
    if (std::ranges::count(swaps_, job, &Proposal::Swap::job) == 0) swaps_.push_back({job, wire, nullptr});
    return wire->wire;
  }

  void undo() {
    for (Proposal::Swap& swap : swaps_) {
      swap.after = layout_.lift(swap.job);
      layout_.lay(swap.job, swap.before);
    }
  }

  // Takes the changes back, and proposes them if they are wanted. Every wire must have been laid again if so.
  Proposal propose_if(bool wanted) {
    undo();
    return wanted ? Proposal{std::move(swaps_)} : Proposal{};
  }

 private:
  Layout& layout_;
  Score before_;
  std::vector<Proposal::Swap> swaps_;
};

}  // namespace wb
