#include "route/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wb {
namespace {

// It has no owner, so threads do not fight over a count of its users.
LaidWire no_wire() {
  static const Footing empty;
  return {LaidWire{}, &empty};
}

std::vector<int> districts_of(const Fabric& fabric, const std::vector<Job>& jobs) {
  constexpr std::size_t jobs_per_district = 250;
  const auto across = std::max<std::int64_t>(1, std::sqrt(jobs.size() / jobs_per_district));
  const Position last = fabric.size().extent.high;
  std::vector<int> districts;
  districts.reserve(jobs.size());
  for (const Job& job : jobs) {
    const auto has_nodes = [](const Terminal& terminal) { return !terminal.empty(); };
    const Position at = fabric.position(std::ranges::find_if(job.terminals, has_nodes)->front());
    districts.push_back(at.row * across / (last.row + 1) * across + at.col * across / (last.col + 1));
  }
  return districts;
}

}  // namespace

Layout::Layout(const Fabric& fabric, std::shared_ptr<Shared> shared)
    : fabric_(fabric),
      shared_(std::move(shared)),
      laid_(shared_->jobs.size(), no_wire()),
      claims_(fabric.size().slots),
      users_(fabric.size().slots),
      seen_(fabric.size().slots) {}

Layout::Layout(const Fabric& fabric, std::vector<Job> jobs, std::vector<Wire> alone)
    : Layout(fabric, std::make_shared<Shared>(
                         Shared{std::move(jobs), ZeroedArray<std::uint16_t>(fabric.size().slots)})) {
  for (const Wire& wire : alone) shared_->cost_alone.push_back(wire.cost);
  for (const Job& each : shared_->jobs) shared_->connections += std::ssize(each.terminals) - 1;
  shared_->districts = districts_of(fabric, shared_->jobs);
  replace_all(std::move(alone));
}

std::vector<Wire> Layout::wires() const {
  std::vector<Wire> all;
  all.reserve(laid_.size());
  for (const LaidWire& each : laid_) all.push_back(each->wire);
  return all;
}

LaidWire Layout::prepare(int job, Wire wire) {
  const int net = this->job(job).net;
  Footing footing;
  scratch_.clear();
  for (const Branch& branch : wire.branches) {
    for (const Node node : branch) scratch_.push_back(fabric_.slot(net, node));
  }
  drop_repeats(scratch_);
  footing.used = scratch_;
  scratch_.clear();
  for (const Branch& branch : wire.branches) fabric_.add_claims(net, branch, scratch_);
  drop_repeats(scratch_);
  footing.claimed = scratch_;
  footing.wire = std::move(wire);
  return std::make_shared<Footing>(std::move(footing));
}

LaidWire Layout::lift(int job) {
  const auto& [wire, used, claimed] = *laid_[job];
  for (const Slot slot : claimed) --claims_[slot];
  for (const Slot slot : used) users_[slot] -= job + 1;
  score_ = {score_.open - wire.open, score_.cost - wire.cost};
  work_ += work_to_move(*laid_[job]);
  return std::exchange(laid_[job], no_wire());
}

void Layout::lay(int job, LaidWire wire) {
  for (const Slot slot : wire->claimed) ++claims_[slot];
  for (const Slot slot : wire->used) users_[slot] += job + 1;
  score_ = {score_.open + wire->wire.open, score_.cost + wire->wire.cost};
  work_ += work_to_move(*wire);
  laid_[job] = std::move(wire);
}

void Layout::replace_all(std::vector<Wire> wires) {
  for (int job = 0; job < job_count(); ++job) {
    lift(job);
    lay(job, std::move(wires[job]));
  }
}

void Layout::restore(const std::vector<LaidWire>& wires) {
  for (int job = 0; job < job_count(); ++job) {
    if (laid_[job] == wires[job]) continue;
    lift(job);
    lay(job, wires[job]);
  }
}

bool Layout::exceeds(const Footing& wire, int claims) const {
  return std::ranges::any_of(wire.used, [&](Slot slot) { return claims_[slot] > claims; });
}

Layout::Overlap Layout::overlap(int job) const {
  Overlap overlap;
  for (const Branch& branch : wire(job).branches) {
    const auto nodes = std::ranges::count_if(branch, [&](Node node) { return is_overlapped(job, node); });
    overlap.branches += nodes > 0 ? 1 : 0;
    overlap.nodes += static_cast<int>(nodes);
  }
  return overlap;
}

std::vector<Slot> Layout::claims_of_overlap(int job, const Wire& wire, int allowed) const {
  const auto overlaps = [&](Node node) { return claims_at(job, node) > allowed; };
  std::vector<Slot> claims;
  for (const Branch& branch : wire.branches) {
    for (auto first = std::ranges::find_if(branch, overlaps); first != branch.end();) {
      const auto end = std::find_if_not(first, branch.end(), overlaps);
      fabric_.add_claims(this->job(job).net, {first, end}, claims);
      first = std::find_if(end, branch.end(), overlaps);
    }
  }
  return claims;
}

std::vector<int> Layout::jobs_in_the_way(int job, const Wire& wire) const {
  std::vector<int> jobs;
  for (const Slot slot : claims_of_overlap(job, wire, 0)) {
    if (users_[slot] - 1 < laid_.size()) jobs.push_back(static_cast<int>(users_[slot] - 1));
  }
  std::sort(jobs.begin(), jobs.end());
  jobs.erase(std::unique(jobs.begin(), jobs.end()), jobs.end());
  return jobs;
}

void Layout::remember(std::span<const Slot> contested) {
  constexpr int most_history = 4000;
  scratch_.assign(contested.begin(), contested.end());
  drop_repeats(scratch_);
  for (const Slot slot : scratch_) {
    std::uint16_t& history = shared_->history[slot];
    if (history == 0) shared_->with_history.push_back(slot);
    if (history < most_history) ++history;
  }
}

void Layout::fade_history() {
  ZeroedArray<std::uint16_t>& history = shared_->history;
  work_ += shared_->with_history.size() / 32;
  std::erase_if(shared_->with_history,
                [&](Slot slot) { return (history[slot] = history[slot] * 3 / 4) == 0; });
}

void Layout::drop_repeats(std::vector<Slot>& slots) {
  work_ += 2 + slots.size() / 16;
  std::size_t kept = 0;
  for (const Slot slot : slots) {
    slots[kept] = slot;
    kept += std::exchange(seen_[slot], true) ? 0 : 1;
  }
  slots.resize(kept);
  for (const Slot slot : slots) seen_[slot] = false;
}

}  // namespace wb
