// The fewest wall cells that a wire between two pins would have to cross, by 0-1 breadth-first search.
// It goes cell by cell toward the goal, which is quick for a pin in a pocket, and else floods the board.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "grid/breach_flood.hpp"
#include "model/board.hpp"
#include "model/stop.hpp"

namespace wb {

// What a search may cross, at a cost of one a cell.
struct Crossable {
  bool obstacles = false;
  bool pins = false;  // Of other nets.
};

// Thrown when a search has used up its work, or was told to stop.
struct SearchAbandoned {};

class BreachSearch {
 public:
  enum class Parting { none, first_enclosed, second_enclosed };

  // A search that has visited this many cells gives way to a flood.
  static constexpr std::int64_t usual_visits = 1 << 16;

  BreachSearch(const Board& board, const Stop& stop, std::int64_t most_visits = usual_visits);

  // Later searches are for this net, and may visit this many cells between them.
  void begin_net(int net, std::int64_t work);
  std::int64_t work_left() const { return work_left_; }

  // Whether a wall parts two pins, and which has less room. Of two large rooms, that is a guess.
  Parting parting(const Position& first, const Position& second);

  // The wall cells on the best way, in order; none if there is no way. Quickest from the enclosed pin.
  std::optional<std::vector<Position>> breach(const Position& from, const Position& to, Crossable crossable);

  // Later searches take these cells as free, in place of those given before.
  void assume_free(const std::vector<Position>& cells) { assumed_free_ = {cells.begin(), cells.end()}; }

  // The other net whose pin keeps this net out of the cell.
  std::optional<int> rival_at(const Position& cell) const;

  static std::uint64_t memory(const Board& board);

 private:
  enum class Outcome { arrived, exhausted, over_limit };

  // Where a search ends, other than at its goal.
  struct Reach {
    std::int64_t visits = 0;
    bool past_walls = true;              // If not, the walls that it met are left in `next_level_`.
    std::span<const std::uint32_t> rim;  // Sorted wall cells that count as the goal.
  };

  Outcome search(const Position& from, const Position& to, Crossable crossable, Reach reach);
  BreachFlood flood(Crossable crossable);
  void spend(std::int64_t work);
  void expand(const Position& cell);
  void enter_pin(const Position& pin, unsigned way);
  void enter(const Position& cell, unsigned way);
  void enqueue(const Position& cell);
  Ground ground_at(const Position& cell) const;
  void forget_ways();

  std::uint32_t number_of(const Position& cell) const;
  Position cell_numbered(std::uint32_t number) const;
  unsigned way_into(std::uint32_t number) const { return ways_[number / 2] >> (number % 2 * 4) & 15U; }

  const Board& board_;
  const Stop& stop_;
  std::int64_t most_visits_;
  std::vector<bool> has_pin_;                   // By cell number. Empty where nets do not compete.
  std::vector<std::pair<Position, int>> pins_;  // Sorted, each with its net.

  int net_ = 0;
  std::int64_t work_left_ = 0;
  std::set<std::pair<int, int>> through_pins_;  // The net's own, by row and column.
  std::set<Position> assumed_free_;

  Position goal_;
  bool goal_is_wall_ = false;
  std::span<const std::uint32_t> rim_;
  Crossable crossable_;
  std::optional<Position> arrival_;
  std::vector<std::uint8_t> ways_;                     // Four bits a cell: how the search came into it.
  std::map<std::pair<int, int>, int> layers_entered_;  // Where it first came into each through pin.
  std::vector<std::uint32_t> entered_;                 // The cells to clear in `ways_`.
  std::vector<std::uint64_t> level_;  // A heap of the cells at this cost, nearest the goal first.
  std::vector<std::uint32_t> next_level_;
};

}  // namespace wb
