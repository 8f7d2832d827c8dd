// What an exact method may spend.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/stop.hpp"

namespace wb::exact {

// Work is counted in steps, each about as long as a cell of the sweep takes. What a part spends is also
// taken from the allowance that it is a part of.
class Allowance {
 public:
  Allowance(std::uint64_t steps, const Stop& stop) : left_(steps), stop_(stop) {}

  Allowance part(std::uint64_t steps) {
    Allowance share(std::min(steps, left_), stop_);
    share.whole_ = this;
    return share;
  }

  void spend(std::uint64_t steps) {
    for (Allowance* each = this; each != nullptr; each = each->whole_)
      each->left_ -= std::min(each->left_, steps);
  }

  std::uint64_t left() const { return left_; }
  const Stop& stop() const { return stop_; }
  // Reads the clock, so it is not for the innermost loops.
  bool is_spent() const { return left_ == 0 || stop_.requested(); }

 private:
  std::uint64_t left_;
  Stop stop_;
  Allowance* whole_ = nullptr;
};

}  // namespace wb::exact
