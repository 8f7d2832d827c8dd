// Random nets and costs for grid boards, and routing them under the checker's eye.
#pragma once

#include <vector>

#include "model/board.hpp"
#include "model/random.hpp"
#include "model/result.hpp"
#include "route/options.hpp"

namespace wb::test {

// Fails the test if the routing is not legal.
BoardResult checked(const Board& board, const RouteOptions& options = {});

void add_costs(Random& random, Board& board, int most_bend);

// Pins of different nets never share a row and column. With `clean`, no two pins do and none is blocked.
void add_nets(Random& random, Board& board, const std::vector<int>& pin_counts, bool clean);

// Lays random wires until 85% of the cells are used, and keeps their ends.
Board crowded_routable_board(Random& random, int side, int layers);

}  // namespace wb::test
