#include "search/field_estimate.hpp"

namespace wb {
namespace {

// In rows or columns. The cost of a longer way might not fit a lane.
constexpr int farthest_in_lanes = 700;

Simd offset_in_lanes(int offset) { return in_all_lanes(std::clamp(offset, -lane_top / 4, lane_top / 4)); }

Simd gap_in_lanes(Simd at, Simd low, Simd high) {
  return lesser(greater(greater(low - at, at - high), Simd{}), in_all_lanes(farthest_in_lanes));
}

}  // namespace

void FieldEstimate::aim(const SearchQuery& query, const FieldMoves& moves) {
  aims_ = query.aims;
  per_step_ = moves.least_step;
  per_side_step_ = moves.least_side_step;
  overestimate_ = query.overestimate;
  in_lanes_.clear();
  const Position origin = aims_.front().low;
  for (const auto& [low, high] : aims_) {
    in_lanes_.push_back({offset_in_lanes(low.row - origin.row), offset_in_lanes(low.col - origin.col),
                         offset_in_lanes(high.row - origin.row), offset_in_lanes(high.col - origin.col)});
  }
}

Cost FieldEstimate::from(const Position& at) const {
  Cost least = no_limit;
  for (const Span& aim : aims_) {
    const Position gap = aim.gap_to({at, at});
    least = std::min(least, Cost{std::max(gap.row, gap.col)} * per_step_ +
                                Cost{std::min(gap.row, gap.col)} * per_side_step_);
  }
  return least + (least >> 4) * overestimate_;
}

Cost FieldEstimate::least_along(unsigned direction, const Position& first, Simd costs) const {
  const Simd down = direction == along_row ? lane_numbers : Simd{};
  const Position origin = aims_.front().low;
  const Simd row = offset_in_lanes(first.row - origin.row) + down;
  const Simd col = offset_in_lanes(first.col - origin.col) + lane_numbers - down;
  Simd ahead = in_all_lanes(lane_top);
  for (const Aim& aim : in_lanes_) {
    const Simd rows = gap_in_lanes(row, aim.top, aim.bottom);
    const Simd cols = gap_in_lanes(col, aim.left, aim.right);
    ahead = lesser(ahead, greater(rows, cols) * in_all_lanes(per_step_) +
                              lesser(rows, cols) * in_all_lanes(per_side_step_));
  }
  if (ahead[0] >= (farthest_in_lanes - lane_count) * per_step_)
    return least_lane(costs) - cost_bias + from(first) - Cost{lane_count} * per_step_;
  ahead = capped_sum(ahead, (ahead >> 4) * in_all_lanes(overestimate_));
  return least_lane(costs < unreached ? costs + ahead : in_all_lanes(lane_top)) - cost_bias;
}

}  // namespace wb
