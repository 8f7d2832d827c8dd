// A pass gives each of some jobs a turn to propose a change. A turn sees the changes of a fixed number of the
// turns before it, so the turns in between can run at the same time, and threads cannot alter the outcome.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/random.hpp"
#include "route/layout.hpp"
#include "route/tree_builder.hpp"

namespace wb {

// What one thread works with.
struct Worker {
  Layout& layout;
  TreeBuilder& builder;

  std::uint64_t work() const { return layout.work() + builder.search().work(); }
};

struct Proposal {
  struct Swap {
    int job = 0;
    LaidWire before;
    LaidWire after;
  };
  std::vector<Swap> swaps;
  bool may_overlap = false;  // Otherwise it is dropped if a change that it did not see has got in its way.
  std::vector<int> rivals;   // The jobs that it overlaps.
};

struct Turn {
  int job = 0;
  std::size_t sees = 0;  // This many of the first turns. Never fewer than the turn before.
};

struct Pass {
  std::vector<Turn> turns;
  // Must leave the worker's layout as it was.
  std::function<Proposal(Worker, int job, Random&)> propose;
  std::uint64_t seed = 0;
  std::uint64_t work_limit = 0;
};

// Turns in the order given.
std::vector<Turn> independent_turns(std::span<const int> jobs);

// Turns for jobs that should see each other's changes if they have a place in common. Places are any numbers.
// The order is bent a little, to keep such jobs apart.
struct PlacedJob {
  int job = 0;
  std::span<const std::uint64_t> places;
};
std::vector<Turn> turns_apart(std::vector<PlacedJob> jobs);

// Makes the change, if it still can be made.
void accept(Layout& layout, const Proposal& proposal);

}  // namespace wb
