// Many nets on one board: the wire of each, and the demand for every slot.
#pragma once

#include <vector>

#include "route/fabric.hpp"

namespace wb {

// A wire is changed by lifting it off the board, rebuilding it against the demand of the others, and laying
// it.
class Layout {
 public:
  static constexpr std::size_t bytes_per_slot = sizeof(Demand) + sizeof(std::uint32_t) + sizeof(bool);

  // `alone` has each job's wire for the bare board. They are the first wires, and may overlap.
  Layout(const Fabric& fabric, std::vector<Job> jobs, std::vector<Wire> alone);

  const Fabric& fabric() const { return fabric_; }
  int job_count() const { return static_cast<int>(jobs_.size()); }
  const Job& job(int job) const { return jobs_[job]; }
  const Wire& wire(int job) const { return wires_[job]; }
  const std::vector<Wire>& wires() const { return wires_; }
  Cost cost_alone(int job) const { return cost_alone_[job]; }
  Score score() const { return score_; }

  Wire lift(int job);
  void lay(int job, Wire wire);
  void replace_all(std::vector<Wire> wires);

  // How much of the job's laid wire other wires claim.
  struct Overlap {
    int branches = 0;
    int nodes = 0;
  };
  Overlap overlap(int job);

  // Takes out the branches of a lifted wire that another wire claims part of.
  void drop_claimed_branches(int job, Wire& wire) const;

  // The jobs that a lifted wire would run into. The laid wires must not overlap each other.
  std::vector<int> jobs_in_the_way(int job, const Wire& wire);
  bool is_claimed(int job, Node node) const { return claims_at(job, node) > 0; }

  // Raises the history around each node of the wire that has more claims than `allowed`.
  void remember_overlap(int job, const Wire& wire, int allowed);
  void fade_history();

  Tolls tolls(Cost per_claim, Cost per_history = 0) const { return {demand_.data(), per_claim, per_history}; }

  // What all this has taken, in the time of one node visited.
  std::uint64_t work() const { return work_; }

 private:
  int claims_at(int job, Node node) const { return demand_[fabric_.slot(jobs_[job].net, node)].claims; }
  void claims_of(int job, const Wire& wire, std::vector<Slot>& claims);
  void drop_repeats(std::vector<Slot>& slots);

  const Fabric& fabric_;
  std::vector<Job> jobs_;
  std::vector<Wire> wires_;
  std::vector<Cost> cost_alone_;
  std::vector<std::vector<Slot>> claims_;
  Score score_;
  std::uint64_t work_ = 0;

  ZeroedArray<Demand> demand_;
  ZeroedArray<std::uint32_t> user_;  // By slot: 1 + the job whose wire was last laid on it, or 0.
  ZeroedArray<bool> seen_;
  std::vector<Slot> with_history_;
  std::vector<Slot> scratch_;
};

}  // namespace wb
