// The nodes that a pair's centre line may pass. Each is looked at only when a search reaches it.
#pragma once

#include <cstdint>
#include <numbers>
#include <unordered_map>
#include <vector>

#include "pcb/pairs/layer_changes.hpp"
#include "search/span.hpp"

namespace wb {

Position node_ahead(Position at, Bearing bearing, int strides);

class PairLattice {
 public:
  // It has a node at `anchor`. The arguments must outlive it.
  PairLattice(const CopperIndex& board, const DiffPair& pair, const Box& area, Point anchor);

  const CopperIndex& board() const { return board_; }
  const DiffPair& pair() const { return pair_; }
  const Lanes& lanes() const { return lanes_; }
  Nanometres pitch() const { return pitch_; }
  double stride(Bearing bearing) const {
    return static_cast<double>(pitch_) * ((bearing & 1) != 0 ? std::numbers::sqrt2 : 1);
  }
  const Span& whole() const { return whole_; }

  std::size_t size() const { return tolls_.size(); }
  std::size_t index_of(const Position& at) const;
  Position position_of(std::size_t index) const;
  Point point_of(const Position& at) const {
    return {origin_.x + at.col * pitch_, origin_.y + at.row * pitch_};
  }
  Position nearest(Point point, int layer) const;

  // How many times its length a step there costs. 0 where the pair does not fit.
  int toll(const Position& at);
  void block(const Position& at) { tolls_[index_of(at)] = 0; }
  bool carries(int layer) const { return layer_tolls_[layer] > 0; }

  const std::vector<LayerChange>& changes(Bearing bearing, int side) const {
    return changes_[2 * bearing + (side > 0 ? 1 : 0)];
  }
  // As for a step, but for the two vias.
  int via_toll(const LayerChange& change, Point at);
  bool has_room_for_a_via(const Position& at);

 private:
  int via_toll(const Via& via);
  int toll_of(const Item& probe) const;

  const CopperIndex& board_;
  const DiffPair& pair_;
  Lanes lanes_;
  Nanometres pitch_;
  Point origin_;
  Span whole_;
  std::vector<int> layer_tolls_;
  std::vector<std::int8_t> tolls_;  // Negative until it is known.
  std::vector<std::vector<LayerChange>> changes_;
  std::unordered_map<std::int64_t, int> via_tolls_;  // By place.
};

}  // namespace wb
