// One connection: a cheap path from one piece of a wire to any other.
#pragma once

#include "route/fabric.hpp"

namespace wb {

// A workspace for one thread.
class ConnectionSearch {
 public:
  ConnectionSearch(const Fabric& fabric, const Stop& stop)
      : fabric_(fabric),
        extent_(fabric.size().extent),
        search_(fabric.size().states, stop),
        field_(extent_) {}

  // False if there is none, or if the search was told to stop.
  bool find(const PathRequest& request);

  // After a search that succeeded. The path's only target is its last node.
  const std::vector<Node>& path() const { return path_; }
  Cost path_cost() const { return path_cost_; }

  // After one that failed: false if a wider window would fail too.
  bool may_need_more_room() const { return may_need_more_room_; }

  WeightedSearch& search() { return search_; }

 private:
  bool run_a_star(const PathRequest& request);
  bool follow_field(const PathRequest& request);
  bool may_field_have_missed(const PathRequest& request) const;

  const Fabric& fabric_;
  Span extent_;
  WeightedSearch search_;
  CostField field_;
  std::vector<Node> path_;
  Cost path_cost_ = 0;
  bool may_need_more_room_ = true;
};

}  // namespace wb
