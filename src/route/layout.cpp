#include "route/layout.hpp"

#include <algorithm>

namespace wb {

Layout::Layout(const Fabric& fabric, std::vector<Job> jobs, std::vector<Wire> alone)
    : fabric_(fabric),
      jobs_(std::move(jobs)),
      wires_(jobs_.size()),
      claims_(jobs_.size()),
      demand_(fabric.size().slots),
      user_(fabric.size().slots),
      seen_(fabric.size().slots) {
  for (const Wire& wire : alone) cost_alone_.push_back(wire.cost);
  replace_all(std::move(alone));
}

Wire Layout::lift(int job) {
  for (const Slot slot : claims_[job]) --demand_[slot].claims;
  claims_[job].clear();
  for (const Branch& branch : wires_[job].branches) {
    for (const Node node : branch) {
      std::uint32_t& user = user_[fabric_.slot(jobs_[job].net, node)];
      if (user == job + 1U) user = 0;
    }
  }
  score_ = {score_.open - wires_[job].open, score_.cost - wires_[job].cost};
  return std::exchange(wires_[job], {});
}

void Layout::lay(int job, Wire wire) {
  claims_of(job, wire, claims_[job]);
  for (const Slot slot : claims_[job]) ++demand_[slot].claims;
  for (const Branch& branch : wire.branches) {
    for (const Node node : branch) user_[fabric_.slot(jobs_[job].net, node)] = job + 1;
  }
  score_ = {score_.open + wire.open, score_.cost + wire.cost};
  wires_[job] = std::move(wire);
}

void Layout::replace_all(std::vector<Wire> wires) {
  for (int job = 0; job < job_count(); ++job) lift(job);
  for (int job = 0; job < job_count(); ++job) lay(job, std::move(wires[job]));
}

Layout::Overlap Layout::overlap(int job) {
  Overlap overlap;
  for (const Branch& branch : wires_[job].branches) {
    const auto nodes = std::ranges::count_if(branch, [&](Node node) { return claims_at(job, node) > 1; });
    overlap.branches += nodes > 0 ? 1 : 0;
    overlap.nodes += static_cast<int>(nodes);
    work_ += 1 + branch.size() / 16;
  }
  return overlap;
}

void Layout::drop_claimed_branches(int job, Wire& wire) const {
  std::erase_if(wire.branches, [&](const Branch& branch) {
    return std::any_of(branch.begin(), branch.end(), [&](Node node) { return is_claimed(job, node); });
  });
}

std::vector<int> Layout::jobs_in_the_way(int job, const Wire& wire) {
  scratch_.clear();
  for (const Branch& branch : wire.branches) {
    for (const Node& node : branch) {
      if (is_claimed(job, node)) fabric_.add_claims(jobs_[job].net, {&node, 1}, scratch_);
    }
  }
  std::vector<int> jobs;
  for (const Slot slot : scratch_) {
    if (user_[slot] != 0) jobs.push_back(static_cast<int>(user_[slot] - 1));
  }
  std::sort(jobs.begin(), jobs.end());
  jobs.erase(std::unique(jobs.begin(), jobs.end()), jobs.end());
  return jobs;
}

void Layout::remember_overlap(int job, const Wire& wire, int allowed) {
  constexpr int most_history = 4000;
  scratch_.clear();
  for (const Branch& branch : wire.branches) {
    for (const Node& node : branch) {
      if (claims_at(job, node) > allowed) fabric_.add_claims(jobs_[job].net, {&node, 1}, scratch_);
    }
  }
  drop_repeats(scratch_);
  for (const Slot slot : scratch_) {
    if (demand_[slot].history == 0) with_history_.push_back(slot);
    if (demand_[slot].history < most_history) ++demand_[slot].history;
  }
}

void Layout::fade_history() {
  work_ += with_history_.size() / 8;
  std::erase_if(with_history_,
                [&](Slot slot) { return (demand_[slot].history = demand_[slot].history * 3 / 4) == 0; });
}

void Layout::claims_of(int job, const Wire& wire, std::vector<Slot>& claims) {
  for (const Branch& branch : wire.branches) fabric_.add_claims(jobs_[job].net, branch, claims);
  drop_repeats(claims);
}

void Layout::drop_repeats(std::vector<Slot>& slots) {
  work_ += 4 + slots.size() / 8;
  std::erase_if(slots, [&](Slot slot) { return std::exchange(seen_[slot], true); });
  for (const Slot slot : slots) seen_[slot] = false;
}

}  // namespace wb
