// The way ahead of a cost field: no more than the cost from a cell to the nearest aim.
#pragma once

#include <span>
#include <vector>

#include "search/field_ground.hpp"

namespace wb {

class FieldEstimate {
 public:
  void aim(const SearchQuery& query, const FieldMoves& moves);

  // With the query's overestimate, and without the change of plane.
  Cost from(const Position& at) const;

  // The least, over the line of cells from `first` that a move in this direction enters, of the lane's cost
  // and the way ahead. Some lane must be reached.
  Cost least_along(unsigned direction, const Position& first, Simd costs) const;

 private:
  // In every lane, and counted from the first aim's corner.
  struct Aim {
    Simd top;
    Simd left;
    Simd bottom;
    Simd right;
  };

  std::span<const Span> aims_;
  std::vector<Aim> in_lanes_;
  int per_step_ = 0;
  int per_side_step_ = 0;
  int overestimate_ = 0;
};

}  // namespace wb
