// The truth about tiny grid boards of any kind, by trying everything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/board.hpp"

namespace wb::test {

// Tries every way to share out the free cells, of which there may be a dozen or so.
class AllLayouts {
 public:
  explicit AllLayouts(const Board& board);

  int most_connections() const;
  // Whether the named nets can together make every connection that each could make alone.
  bool fit(const std::vector<std::string>& names) const;

 private:
  int most_connections(const std::vector<int>& nets) const;

  const Board& board_;
  std::vector<std::vector<int>> connected_;  // By net, and by the set of free cells that it is given.
};

// Tries every set of moves, of which there may be a dozen or so, and lets the checker price it.
std::optional<std::int64_t> least_tree_cost(const Board& board, const Net& net);

}  // namespace wb::test
