// The fewest wall cells between two pins, by flooding 64 cells at a time. It pays where the rooms are large.
//
// A cell's level is the fewest wall cells on a way to it, itself included. The levels of two neighbours
// differ by at most one, so the walk back needs them only modulo 3.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/board.hpp"

namespace wb {

// A wall may be crossed, at a cost of one a cell.
enum class Ground { free, wall, solid };

// Good for one search.
class BreachFlood {
 public:
  // `spend` is told of the work as it is done, and may throw to end it.
  BreachFlood(const Board& board, Ground obstacles, std::function<void(std::int64_t)> spend);

  void set_ground(const Position& cell, Ground ground);
  void add_through_pin(int row, int col);

  // The wall cells on a best way, in order; none if there is no way.
  std::optional<std::vector<Position>> breach(const Position& from, const Position& to);

  // Afterwards: whether the search reached more than half of the free cells.
  bool reached_most() const;

  static std::uint64_t memory(const Board& board);

 private:
  using Bits = std::uint64_t;

  // Cells of one row, as in a BitGrid.
  struct Word {
    Bits free = 0;
    Bits wall = 0;
    Bits low = 0;  // With `high`: 0 where not reached, and else 1 more than the level modulo 3.
    Bits high = 0;
    Bits front = 0;  // Cells to spread from. The word is in the queue while it has any.

    Bits reached() const { return low | high; }
    Bits at_level(int level) const;
    void set_level(Bits cells, int level);
  };

  struct Cells {
    std::uint32_t word = 0;
    Bits bits = 0;
  };

  Cells cells_at(const Position& cell) const;
  Position first_of(const Cells& cells) const;
  template <typename Visit>
  void for_each_neighbour(const Cells& cells, Visit visit) const;

  void add_to_front(const Cells& cells);
  Cells take_front();
  void enter(const Cells& cells);
  std::optional<Cells> flood_to(const Position& pin);
  Cells wall_behind(const Cells& cell);

  const Board& board_;
  std::function<void(std::int64_t)> spend_;
  std::uint32_t row_words_;
  std::uint32_t layer_words_;
  std::vector<Word> words_;
  std::unordered_map<std::uint32_t, Bits> through_pins_;  // By their word in the first layer.
  int level_ = 0;
  std::deque<std::uint32_t> queue_;
  std::vector<std::uint32_t> next_level_;  // The words with walls that this level has met.
  std::vector<bool> in_next_level_;
  std::int64_t steps_ = 0;
};

}  // namespace wb
