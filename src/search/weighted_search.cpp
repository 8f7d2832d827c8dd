#include "search/weighted_search.hpp"

namespace wb {

Cost WeightedSearch::cost_at(Node node) const {
  Cost least = no_limit;
  for (Heading heading = 0; heading <= heading_bits_; ++heading) {
    const State state = node << heading_bits_ | heading;
    if (marks_[state] >= settled) least = std::min(least, costs_[state]);
  }
  return least;
}

void WeightedSearch::begin(unsigned heading_bits, const SearchQuery& query) {
  for (std::uint32_t place = 0; place < trail_size_; ++place) marks_[trail_[place].state] = 0;
  queue_.for_each_held([&](const Arrival& arrival) { marks_[arrival.state] = 0; });
  queue_.clear();
  trail_size_ = 0;
  heading_bits_ = heading_bits;
  work_ += query.sources.size();
  if (query.visited != nullptr && !costs_) costs_ = std::make_unique_for_overwrite<Cost[]>(marks_.size());
}

void WeightedSearch::note_visit(Arrival arrival, std::vector<Node>& visited) {
  costs_[arrival.state] = arrival.cost;
  visited.push_back(arrival.state >> heading_bits_);
}

void WeightedSearch::trace(Cost cost) {
  path_cost_ = cost;
  path_.clear();
  for (std::uint32_t place = trail_size_ - 1; place != no_parent; place = trail_[place].parent)
    path_.push_back(trail_[place].state >> heading_bits_);
  std::reverse(path_.begin(), path_.end());
}

bool WeightedSearch::poll_stop() {
  constexpr std::uint64_t work_between_polls = 1U << 14;
  if (stopped_ == Reason::none) stopped_ = stop_.reason();
  if (stopped_ == Reason::none) next_poll_ = work_ + work_between_polls;
  return stopped_ != Reason::none;
}

}  // namespace wb
