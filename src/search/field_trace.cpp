// The way back through a field that knows all of its board's rules.
#include <algorithm>

#include "search/cost_field.hpp"

namespace wb {

// With a link that costs nothing, the way back could go round in circles.
bool CostField::can_trace() const {
  return moves_.are_all_rules && (depth_ == 1 || moves_.planes.front().from_other_plane > 0);
}

// A cost may have fallen since it was handed on, so any move will do that leaves no more than the rest needs.
Cost CostField::trace(std::vector<Node>& path) const {
  Position at = nearest_.at;
  const TilePlane* plane = &planes_of(directory_[place_of(at)])[at.layer];
  unsigned direction =
      cost_in(*plane, along_col, at) < cost_in(*plane, along_row, at) ? along_col : along_row;
  int left = cost_in(*plane, direction, at);
  const Cost total = left - cost_bias;
  int way = 1;
  const auto move = [&](const Position& to, unsigned onward, SimdBlock TileView::*prices, int most) {
    const TileNumber tile = extent_.covers(to) ? directory_[place_of(to)] : 0;
    if (tile == 0 || !tiles_[tile - 1].is_painted) return false;
    const TileView& view = planes_of(tile)[to.layer][onward];
    const int cost = lane_at(view.cost, onward, to);
    if (cost + lane_at(view.*prices, onward, to) > most) return false;
    at = to;
    direction = onward;
    left = cost;
    return true;
  };
  const auto step = [&](unsigned onward, int most) {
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
    path.push_back(at.row * paint_.row_stride + at.col * depth_ + at.layer);
  } while (left > cost_bias && (step(direction, left) || step(direction ^ 1, left - moves_.bend) ||
                                std::ranges::any_of(moves_.links, follow)));
  std::ranges::reverse(path);
  return total;
}

}  // namespace wb
