// What pins touch on a board of one layer, where no wire can pass between things that touch, even by a
// corner.
#pragma once

#include <span>
#include <vector>

#include "grid/exact/allowance.hpp"
#include "grid/exact/terrain.hpp"

namespace wb::exact {

// Contacts are the edges of a plane graph. Edge n has the ends 2n and 2n + 1.
struct Contacts {
  static constexpr int any_job = -1;

  // A pin, or a gate: a gap of one cell between obstacles, which is any one job's.
  struct Post {
    int job = any_job;
    std::vector<int> ends;  // Clockwise. Never empty.
  };

  int edge_count = 0;
  std::vector<Post> posts;                 // Job by job, then the gates.
  std::vector<std::vector<int>> outlines;  // The ends round each obstacle and the board's edge, clockwise.
};

// Other jobs' pins count as obstacles.
Contacts find_contacts(const Terrain& terrain, std::span<const int> jobs, bool with_gates,
                       Allowance& allowance);

}  // namespace wb::exact
