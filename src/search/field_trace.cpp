// The way back through a field that knows all of its board's rules.
#include <algorithm>

#include "search/cost_field.hpp"

namespace wb {

// A cost may have fallen since it was handed on, so any move will do that leaves no more than the rest needs.
std::optional<Cost> CostField::trace(std::vector<Node>& path) const {
  // With a link that costs nothing, it could go round in circles.
  if (!moves_.are_all_rules || (!moves_.links.empty() && moves_.planes.front().from_other_plane == 0))
    return std::nullopt;
  Position at = nearest_;
  const Cost total = tiles_.find(at)->cost_at(at);
  unsigned direction = tiles_.find(at)->cost_in(along_row, at) == total ? along_row : along_col;
  Cost left = total;
  int way = 1;
  const auto move = [&](const Position& to, unsigned onward, SimdBlock TileView::*prices, Cost most) {
    const FieldTile* const tile = extent_.covers(to) ? tiles_.find(to) : nullptr;
    if (tile == nullptr || !tile->is_painted) return false;
    const int price = FieldTile::lane_at(tile->planes[to.layer][onward].*prices, onward, to);
    const Cost cost = tile->cost_in(onward, to);
    if (price == lane_top || cost + price > most) return false;
    at = to;
    direction = onward;
    left = cost;
    return true;
  };
  const auto step = [&](unsigned onward, Cost most) {
    for (int tries = 0; tries < 2; ++tries, way = -way) {
      const int rows = onward == along_col ? way : 0;
      if (move({at.row + rows, at.col + way - rows, at.layer}, onward, &TileView::straight, most))
        return true;
    }
    return false;
  };
  const auto follow = [&](const FieldMoves::Link& link) {
    const Position to{at.row, at.col, link.from};
    return link.to == at.layer && (move(to, direction, &TileView::from_other_plane, left) ||
                                   move(to, direction ^ 1, &TileView::from_other_plane, left));
  };
  path.clear();
  do {
    path.push_back(paint_.node_at(at));
  } while (left > 0 && (step(direction, left) || step(direction ^ 1, left - moves_.bend) ||
                        std::ranges::any_of(moves_.links, follow)));
  std::ranges::reverse(path);
  return left == 0 ? std::optional(total) : std::nullopt;
}

}  // namespace wb
