#include "grid/breach_flood.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace wb {
namespace {

constexpr std::int64_t steps_between_reports = 1 << 12;
// A step takes about half the time of a visit by the search that goes cell by cell, which is the unit of
// work.
constexpr std::int64_t steps_in_a_visit = 2;

// The runs of `room` that hold a seed.
std::uint64_t runs_with(std::uint64_t seeds, std::uint64_t room) {
  seeds |= ((room + seeds) ^ room) & room;
  for (int reach = 1; reach < 64; reach *= 2) {
    seeds |= room & (seeds >> reach);
    room &= room >> reach;
  }
  return seeds;
}

std::uint64_t lowest_bit(std::uint64_t bits) { return bits & (~bits + 1); }

}  // namespace

BreachFlood::Bits BreachFlood::Word::at_level(int level) const {
  const int code = level % 3 + 1;
  return ((code & 1) != 0 ? low : ~low) & ((code & 2) != 0 ? high : ~high);
}

void BreachFlood::Word::set_level(Bits cells, int level) {
  const int code = level % 3 + 1;
  if ((code & 1) != 0) low |= cells;
  if ((code & 2) != 0) high |= cells;
}

BreachFlood::BreachFlood(const Board& board, Ground obstacles, std::function<void(std::int64_t)> spend)
    : board_(board),
      spend_(std::move(spend)),
      row_words_((board.cols + 63) / 64),
      layer_words_(row_words_ * board.rows) {
  const std::size_t count = std::size_t{layer_words_} * board.layer_count();
  spend_(static_cast<std::int64_t>(count) / steps_in_a_visit);
  words_.reserve(count);
  in_next_level_.resize(count);
  const Bits last_columns = ~Bits{0} >> (row_words_ * 64 - board.cols);
  for (const Layer& layer : board.layers) {
    for (int row = 0; row < board.rows; ++row) {
      for (const Bits blocked : layer.blocked.row_words(row))
        words_.push_back({.free = ~blocked, .wall = obstacles == Ground::wall ? blocked : 0});
      words_.back().free &= last_columns;
    }
  }
}

void BreachFlood::set_ground(const Position& cell, Ground ground) {
  const auto [index, bit] = cells_at(cell);
  Word& word = words_[index];
  word.free = ground == Ground::free ? word.free | bit : word.free & ~bit;
  word.wall = ground == Ground::wall ? word.wall | bit : word.wall & ~bit;
}

void BreachFlood::add_through_pin(int row, int col) {
  const auto [index, bit] = cells_at({row, col, 0});
  through_pins_[index] |= bit;
}

bool BreachFlood::reached_most() const {
  std::int64_t lead = 0;
  for (const Word& word : words_)
    lead += std::popcount(word.free & word.reached()) - std::popcount(word.free & ~word.reached());
  return lead > 0;
}

std::uint64_t BreachFlood::memory(const Board& board) {
  const std::uint64_t row_words = (board.cols + 63) / 64;
  return row_words * board.rows * board.layer_count() * (sizeof(Word) + 2 * sizeof(std::uint32_t));
}

BreachFlood::Cells BreachFlood::cells_at(const Position& cell) const {
  return {cell.layer * layer_words_ + cell.row * row_words_ + cell.col / 64, Bits{1} << (cell.col % 64)};
}

Position BreachFlood::first_of(const Cells& cells) const {
  return {static_cast<int>(cells.word % layer_words_ / row_words_),
          static_cast<int>(cells.word % row_words_) * 64 + std::countr_zero(cells.bits),
          static_cast<int>(cells.word / layer_words_)};
}

template <typename Visit>
void BreachFlood::for_each_neighbour(const Cells& cells, Visit visit) const {
  const auto [word, bits] = cells;
  const std::uint32_t in_layer = word % layer_words_;
  const std::uint32_t in_row = word % row_words_;
  visit(Cells{word, bits << 1 | bits >> 1});
  if (in_layer >= row_words_) visit(Cells{word - row_words_, bits});
  if (in_layer + row_words_ < layer_words_) visit(Cells{word + row_words_, bits});
  if (in_row > 0) visit(Cells{word - 1, bits << 63});
  if (in_row + 1 < row_words_) visit(Cells{word + 1, bits >> 63});
  if (word >= layer_words_) visit(Cells{word - layer_words_, bits});
  if (word + layer_words_ < words_.size()) visit(Cells{word + layer_words_, bits});
  if (const auto pins = through_pins_.find(in_layer); pins != through_pins_.end()) {
    for (std::uint32_t other = in_layer; other < words_.size(); other += layer_words_)
      visit(Cells{other, bits & pins->second});
  }
}

void BreachFlood::add_to_front(const Cells& cells) {
  Bits& front = words_[cells.word].front;
  if (front == 0) queue_.push_back(cells.word);
  front |= cells.bits;
}

BreachFlood::Cells BreachFlood::take_front() {
  if (++steps_ % steps_between_reports == 0) spend_(steps_between_reports / steps_in_a_visit);
  const std::uint32_t word = queue_.front();
  queue_.pop_front();
  return {word, std::exchange(words_[word].front, 0)};
}

void BreachFlood::enter(const Cells& cells) {
  Word& word = words_[cells.word];
  const Bits unreached = ~word.reached();
  if (const Bits seeds = cells.bits & unreached & word.free) {
    const Bits runs = runs_with(seeds, unreached & word.free);
    word.set_level(runs, level_);
    add_to_front({cells.word, runs});
  }
  if (const Bits walls = cells.bits & unreached & word.wall) {
    word.set_level(walls, level_ + 1);
    if (!in_next_level_[cells.word]) next_level_.push_back(cells.word);
    in_next_level_[cells.word] = true;
  }
}

// Ends at a free cell of the pin if it has one, and leaves that cell's level in `level_`.
std::optional<BreachFlood::Cells> BreachFlood::flood_to(const Position& pin) {
  std::vector<Cells> goals;
  for (int layer = Board::first_layer(pin.layer); layer <= board_.last_layer(pin.layer); ++layer)
    goals.push_back(cells_at({pin.row, pin.col, layer}));
  const auto is_not_free = [&](const Cells& cell) { return (words_[cell.word].free & cell.bits) == 0; };
  if (!std::ranges::all_of(goals, is_not_free)) std::erase_if(goals, is_not_free);

  for (;; ++level_) {
    while (!queue_.empty()) {
      const Cells front = take_front();
      for (const Cells& goal : goals) {
        if (goal.word == front.word && (goal.bits & front.bits) != 0) return goal;
      }
      for_each_neighbour(front, [this](const Cells& cells) { enter(cells); });
    }
    if (next_level_.empty()) return std::nullopt;
    // Walls of three levels before come with them, and have nothing left to spread to.
    for (const std::uint32_t word : next_level_) {
      add_to_front({word, words_[word].wall & words_[word].at_level(level_ + 1)});
      in_next_level_[word] = false;
    }
    next_level_.clear();
  }
}

// A wall of this level that free cells of this level lead to. Those cells are forgotten on the way.
BreachFlood::Cells BreachFlood::wall_behind(const Cells& cell) {
  while (!queue_.empty()) take_front();
  Cells wall;
  const auto go_back_into = [&](const Cells& cells) {
    Word& word = words_[cells.word];
    const Bits of_level = word.at_level(level_);
    if (const Bits walls = cells.bits & of_level & word.wall) wall = {cells.word, lowest_bit(walls)};
    if (const Bits seeds = cells.bits & of_level & word.free) {
      const Bits runs = runs_with(seeds, of_level & word.free);
      word.low &= ~runs;
      word.high &= ~runs;
      add_to_front({cells.word, runs});
    }
  };
  go_back_into(cell);
  while (wall.bits == 0) for_each_neighbour(take_front(), go_back_into);
  return wall;
}

std::optional<std::vector<Position>> BreachFlood::breach(const Position& from, const Position& to) {
  for (int layer = Board::first_layer(from.layer); layer <= board_.last_layer(from.layer); ++layer)
    enter(cells_at({from.row, from.col, layer}));
  const std::optional<Cells> goal = flood_to(to);
  if (!goal) return std::nullopt;

  std::vector<Position> walls;
  for (Cells cell = *goal; level_ > 0;) {
    const Cells wall = wall_behind(cell);
    walls.push_back(first_of(wall));
    --level_;
    for_each_neighbour(wall, [&](const Cells& beside) {
      if (const Bits lower = beside.bits & words_[beside.word].at_level(level_))
        cell = {beside.word, lowest_bit(lower)};
    });
  }
  std::ranges::reverse(walls);
  return walls;
}

}  // namespace wb
