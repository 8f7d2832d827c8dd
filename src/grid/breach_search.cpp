#include "grid/breach_search.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>

namespace wb {
namespace {

// A way into a cell is one of these, or `first_step` plus an index into `steps`.
enum Way : unsigned { not_entered, start, through_pin, first_step };
constexpr std::array<Position, 6> steps{
    {{0, 1, 0}, {1, 0, 0}, {0, -1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};

constexpr std::int64_t largest_pocket = 256;
constexpr std::int64_t visits_between_polls = 1 << 14;

}  // namespace

BreachSearch::BreachSearch(const Board& board, const Stop& stop, std::int64_t most_visits)
    : board_(board), stop_(stop), most_visits_(most_visits) {
  if (!nets_compete(board)) return;
  has_pin_.resize(board.cell_count());
  for (int net = 0; net < std::ssize(board.nets); ++net) {
    for (const Position& pin : board.nets[net].pins) {
      pins_.emplace_back(pin, net);
      for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer)
        has_pin_[number_of({pin.row, pin.col, layer})] = true;
    }
  }
  std::ranges::sort(pins_);
}

void BreachSearch::begin_net(int net, std::int64_t work) {
  net_ = net;
  work_left_ = work;
  assumed_free_.clear();
  through_pins_.clear();
  for (const Position& pin : board_.nets[net].pins) {
    if (pin.layer == every_layer && board_.layer_count() > 1) through_pins_.emplace(pin.row, pin.col);
  }
}

BreachSearch::Parting BreachSearch::parting(const Position& first, const Position& second) {
  // A limit of 0 finds a pin that has no free cell.
  for (std::int64_t limit = 0; limit <= most_visits_; limit = 4 * limit + 4) {
    const Outcome forth = search(second, first, {}, {.visits = limit});
    if (forth == Outcome::exhausted) return Parting::second_enclosed;
    const Outcome back = forth == Outcome::arrived ? forth : search(first, second, {}, {.visits = limit});
    if (back == Outcome::exhausted) return Parting::first_enclosed;
    if (back == Outcome::arrived) return Parting::none;
  }
  BreachFlood room = flood({});
  if (room.breach(second, first)) return Parting::none;
  return room.reached_most() ? Parting::first_enclosed : Parting::second_enclosed;
}

std::optional<std::vector<Position>> BreachSearch::breach(const Position& from, const Position& to,
                                                          Crossable crossable) {
  // Every way into a pocket crosses its rim, so the first wall cell of the rim that is met ends a best way.
  // That saves flooding all the open board between two pockets.
  std::vector<std::uint32_t> rim;
  if (search(to, from, crossable, {.visits = largest_pocket, .past_walls = false}) == Outcome::exhausted)
    rim = next_level_;
  std::ranges::sort(rim);
  const Outcome outcome = search(from, to, crossable, {.visits = most_visits_, .rim = rim});
  if (outcome == Outcome::over_limit) return flood(crossable).breach(from, to);
  if (outcome == Outcome::exhausted) return std::nullopt;
  std::vector<Position> walls;
  for (Position cell = *arrival_;;) {
    if (ground_at(cell) == Ground::wall) walls.push_back(cell);
    const unsigned way = way_into(number_of(cell));
    if (way == start) break;
    if (way == through_pin) {
      cell.layer = layers_entered_.at({cell.row, cell.col});
    } else {
      const Position& step = steps[way - first_step];
      cell = {cell.row - step.row, cell.col - step.col, cell.layer - step.layer};
    }
  }
  std::ranges::reverse(walls);
  return walls;
}

std::optional<int> BreachSearch::rival_at(const Position& cell) const {
  if (has_pin_.empty() || !has_pin_[number_of(cell)]) return std::nullopt;
  const auto first_from = [&](int layer) {
    return std::ranges::lower_bound(pins_, std::pair{Position{cell.row, cell.col, layer}, 0});
  };
  auto pin = first_from(every_layer);
  if (pin->first.layer != every_layer) pin = first_from(cell.layer);
  return pin->second == net_ ? std::nullopt : std::optional(pin->second);
}

std::uint64_t BreachSearch::memory(const Board& board) {
  const auto cells = static_cast<std::uint64_t>(board.cell_count());
  // A visit enters up to five cells, each of which is in two lists.
  const std::uint64_t lists = std::min<std::uint64_t>(cells, 5 * usual_visits) * 3 * sizeof(std::uint32_t);
  return std::max(cells / 2, BreachFlood::memory(board)) + (nets_compete(board) ? cells / 8 : 0) + lists;
}

// The search and the flood take turns with the memory.
BreachFlood BreachSearch::flood(Crossable crossable) {
  ways_ = std::vector<std::uint8_t>();
  entered_.clear();
  crossable_ = crossable;
  spend(std::ssize(pins_));
  BreachFlood flood(board_, crossable.obstacles ? Ground::wall : Ground::solid,
                    [this](std::int64_t work) { spend(work); });
  for (const auto& [pin, net] : pins_) {
    for (int layer = Board::first_layer(pin.layer); layer <= board_.last_layer(pin.layer); ++layer)
      flood.set_ground({pin.row, pin.col, layer}, ground_at({pin.row, pin.col, layer}));
  }
  for (const Position& cell : assumed_free_) flood.set_ground(cell, Ground::free);
  for (const auto& [row, col] : through_pins_) flood.add_through_pin(row, col);
  return flood;
}

void BreachSearch::spend(std::int64_t work) {
  const std::int64_t polls_left = work_left_ / visits_between_polls;
  work_left_ -= work;
  if (work_left_ < 0 || (work_left_ / visits_between_polls != polls_left && stop_.requested()))
    throw SearchAbandoned{};
}

[[gnu::flatten]] BreachSearch::Outcome BreachSearch::search(const Position& from, const Position& to,
                                                            Crossable crossable, Reach reach) {
  forget_ways();
  rim_ = reach.rim;
  crossable_ = crossable;
  goal_ = to;
  goal_is_wall_ = true;
  for (int layer = Board::first_layer(to.layer); layer <= board_.last_layer(to.layer); ++layer)
    goal_is_wall_ = goal_is_wall_ && ground_at({to.row, to.col, layer}) != Ground::free;
  enter_pin(from, start);
  for (std::int64_t visits = 0;; ++visits) {
    spend(1);
    if (arrival_) return Outcome::arrived;
    if (level_.empty() && reach.past_walls) {
      for (const std::uint32_t number : next_level_) enqueue(cell_numbered(number));
      next_level_.clear();
    }
    if (level_.empty()) return Outcome::exhausted;
    if (visits == reach.visits) return Outcome::over_limit;
    std::ranges::pop_heap(level_, std::greater{});
    const Position cell = cell_numbered(static_cast<std::uint32_t>(level_.back()));
    level_.pop_back();
    expand(cell);
  }
}

void BreachSearch::expand(const Position& cell) {
  for (unsigned i = 0; i < steps.size(); ++i) {
    const Position next{cell.row + steps[i].row, cell.col + steps[i].col, cell.layer + steps[i].layer};
    if (board_.contains(next)) enter(next, first_step + i);
  }
  if (through_pins_.contains({cell.row, cell.col}) &&
      layers_entered_.try_emplace({cell.row, cell.col}, cell.layer).second)
    enter_pin({cell.row, cell.col, every_layer}, through_pin);
}

void BreachSearch::enter_pin(const Position& pin, unsigned way) {
  for (int layer = Board::first_layer(pin.layer); layer <= board_.last_layer(pin.layer); ++layer)
    enter({pin.row, pin.col, layer}, way);
}

// A cell costs the same from every side, so the first way into it is a best one.
void BreachSearch::enter(const Position& cell, unsigned way) {
  const std::uint32_t number = number_of(cell);
  if (way_into(number) != not_entered) return;
  const Ground ground = ground_at(cell);
  if (ground == Ground::solid) return;
  ways_[number / 2] |= way << (number % 2 * 4);
  entered_.push_back(number);
  const bool on_goal = cell.row == goal_.row && cell.col == goal_.col &&
                       (goal_.layer == every_layer || goal_.layer == cell.layer);
  if (on_goal && (ground == Ground::free || goal_is_wall_)) arrival_ = cell;
  if (ground == Ground::free) {
    enqueue(cell);
  } else {
    next_level_.push_back(number);
    if (!arrival_ && std::ranges::binary_search(rim_, number)) arrival_ = cell;
  }
}

void BreachSearch::enqueue(const Position& cell) {
  const std::uint64_t distance = std::abs(cell.row - goal_.row) + std::abs(cell.col - goal_.col);
  level_.push_back(distance << 32 | number_of(cell));
  std::ranges::push_heap(level_, std::greater{});
}

Ground BreachSearch::ground_at(const Position& cell) const {
  const bool blocked = board_.is_blocked(cell);
  const bool held = rival_at(cell).has_value();
  if ((!blocked && !held) || assumed_free_.contains(cell)) return Ground::free;
  return (blocked && !crossable_.obstacles) || (held && !crossable_.pins) ? Ground::solid : Ground::wall;
}

void BreachSearch::forget_ways() {
  ways_.resize(board_.cell_count() / 2 + 1);
  for (const std::uint32_t number : entered_) ways_[number / 2] = 0;
  arrival_.reset();
  layers_entered_.clear();
  entered_.clear();
  level_.clear();
  next_level_.clear();
}

std::uint32_t BreachSearch::number_of(const Position& cell) const {
  return (cell.layer * board_.rows + cell.row) * board_.cols + cell.col;
}

Position BreachSearch::cell_numbered(std::uint32_t number) const {
  const int line = static_cast<int>(number) / board_.cols;
  return {line % board_.rows, static_cast<int>(number) % board_.cols, line / board_.rows};
}

}  // namespace wb
