#include "grid/exact/findings.hpp"

#include <algorithm>
#include <set>

namespace wb::exact {

void Findings::add(Shortfall shortfall) {
  if (shortfall.open == 0) return;
  std::ranges::sort(shortfall.jobs);
  const auto size = [](const Shortfall& each) { return each.jobs.size(); };
  const auto place = std::ranges::upper_bound(shortfalls_, size(shortfall), {}, size);
  shortfalls_.insert(place, std::move(shortfall));
  least_open_ = std::max(least_open_, disjoint_sum([](const Shortfall&) { return true; }));
}

// Greedy, in two orders: small ones leave room for others, and a deep one may outweigh them all.
int Findings::disjoint_sum(const Filter& counts) const {
  std::vector<const Shortfall*> order;
  for (const Shortfall& shortfall : shortfalls_) {
    if (counts(shortfall)) order.push_back(&shortfall);
  }
  const auto sum_in_order = [&] {
    std::set<int> taken;
    int sum = 0;
    for (const Shortfall* shortfall : order) {
      if (std::ranges::any_of(shortfall->jobs, [&](int job) { return taken.contains(job); })) continue;
      taken.insert(shortfall->jobs.begin(), shortfall->jobs.end());
      sum += shortfall->open;
    }
    return sum;
  };
  const int smallest_first = sum_in_order();
  std::ranges::stable_sort(order, std::greater<>(), &Shortfall::open);
  return std::max(smallest_first, sum_in_order());
}

int Findings::least_open_among(std::span<const int> jobs) const {
  return disjoint_sum([&](const Shortfall& each) { return std::ranges::includes(jobs, each.jobs); });
}

std::vector<int> Findings::smallest(const Filter& counts) const {
  const auto found = std::ranges::find_if(shortfalls_, counts);
  return found == shortfalls_.end() ? std::vector<int>{} : found->jobs;
}

std::vector<int> Findings::smallest_conflict() const {
  return smallest([](const Shortfall&) { return true; });
}

std::vector<int> Findings::smallest_conflict_among(std::span<const int> jobs) const {
  return smallest([&](const Shortfall& each) { return std::ranges::includes(jobs, each.jobs); });
}

std::vector<int> Findings::smallest_conflict_with(int job) const {
  return smallest([&](const Shortfall& each) { return std::ranges::binary_search(each.jobs, job); });
}

std::vector<int> shrink_conflict(std::vector<int> jobs, Allowance& allowance,
                                 const std::function<bool(std::span<const int>, Allowance&)>& is_conflict) {
  // Each job can be joined if it is alone, so two are the fewest.
  for (std::ptrdiff_t group = std::max<std::ptrdiff_t>(1, std::ssize(jobs) / 4); group > 0; group /= 2) {
    for (std::ptrdiff_t first = 0; first < std::ssize(jobs) && jobs.size() > 2 && !allowance.is_spent();) {
      std::vector<int> rest = jobs;
      rest.erase(rest.begin() + first, rest.begin() + std::min(first + group, std::ssize(jobs)));
      Allowance share = allowance.part(allowance.left() / 4 + 1);
      if (rest.size() >= 2 && is_conflict(rest, share)) {
        jobs = std::move(rest);
      } else {
        first += group;
      }
    }
  }
  return jobs;
}

}  // namespace wb::exact
