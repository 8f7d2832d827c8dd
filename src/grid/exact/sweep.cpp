#include "grid/exact/sweep.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "grid/exact/sat.hpp"

namespace wb::exact {
namespace {

// The arms of a cell: the ways in which its wire leaves it.
constexpr std::uint8_t north = 1;
constexpr std::uint8_t west = 2;
constexpr std::uint8_t east = 4;
constexpr std::uint8_t south = 8;

constexpr std::uint8_t impossible = 255;
constexpr std::size_t remembered = std::size_t{1} << 16;

// One search, from one corner of the board. Cells are numbered row by row, with a wall all round.
class Sweep {
 public:
  // `corner` is from 0 to 3. Up to `spare` cells may stay empty.
  Sweep(const Puzzle& puzzle, int corner, int spare);

  // Goes on from where it left off.
  Answer run(std::uint64_t cells);
  Solution solution() const;

 private:
  struct Cell {
    int vertex = Puzzle::none;
    int degree = 0;  // 0 for a wall, 1 for a pin.
    // For the end of a stretch of wire: the cell at its other end, or ~task if that is a pin.
    int mate = 0;
    std::uint8_t arms = 0;
    std::array<std::uint8_t, 16> spare_needed{};  // By arms: 0, 1, or `impossible`.
  };

  struct Change {
    int cell;
    int mate;
  };

  // A cell in the order of filling.
  struct Level {
    int cell = 0;
    bool starts_diagonal = false;
    std::uint8_t choices = 0;  // Those not yet tried, as bits: none, east, south, both.
    std::size_t changes = 0;   // The length of the trail before it.
    std::uint64_t key = 0;
    int spare = 0;
    std::uint8_t entering = 0;  // The arms that earlier cells have given it.
  };

  int across(int cell, std::uint8_t corner) const {
    return cell + ((corner & north) != 0 ? -stride_ : stride_) + ((corner & west) != 0 ? -1 : 1);
  }
  bool is_corner(int cell, std::uint8_t corner) const { return cells_[cell].arms == corner; }
  std::uint8_t spare_needed(int cell, std::uint8_t arms) const;

  void enter(std::size_t depth, int spare);
  bool choose(int cell, std::uint8_t arms);
  bool link(int from, int to);
  void set_mate(int cell, int mate);
  std::uint64_t front_key(std::size_t depth) const;

  const Puzzle& puzzle_;
  int stride_;
  std::vector<Cell> cells_;
  std::vector<Level> levels_;
  std::size_t depth_ = 0;
  std::vector<Change> trail_;
  std::vector<std::uint64_t> dead_ends_;  // Keys of fronts from which the rest cannot be filled.
};

Sweep::Sweep(const Puzzle& puzzle, int corner, int spare) : puzzle_(puzzle), dead_ends_(remembered) {
  const bool flip_rows = corner % 2 == 1;
  const bool flip_cols = corner / 2 == 1;
  const auto [low, high] = puzzle.box();
  const int rows = high.row - low.row + 1;
  const int cols = high.col - low.col + 1;
  stride_ = cols + 2;
  cells_.resize(static_cast<std::size_t>(rows + 2) * stride_);
  for (int diagonal = 0; diagonal < rows + cols - 1; ++diagonal) {
    const std::size_t first = levels_.size();
    for (int row = std::max(0, diagonal - cols + 1); row <= std::min(diagonal, rows - 1); ++row) {
      const int col = diagonal - row;
      const int vertex = puzzle.vertex_at({flip_rows ? high.row - row : low.row + row,
                                           flip_cols ? high.col - col : low.col + col, low.layer});
      if (vertex == Puzzle::none) continue;
      const int cell = (row + 1) * stride_ + col + 1;
      const bool is_free = puzzle.is_free(vertex);
      cells_[cell] = {vertex, is_free ? 2 : 1, is_free ? cell : ~puzzle.vertices()[vertex].task};
      levels_.push_back({cell, levels_.size() == first});
    }
  }
  for (const Level& level : levels_) {
    for (std::uint8_t arms = 0; arms < 16; ++arms)
      cells_[level.cell].spare_needed[arms] = spare_needed(level.cell, arms);
  }
  enter(0, spare);
}

// A corner starts a row of like corners along its diagonal, which must come to a pin or an obstacle.
// Southward it may end at an empty cell too; a northward corner would be folded over into one.
std::uint8_t Sweep::spare_needed(int cell, std::uint8_t arms) const {
  if (arms == 0 && cells_[cell].degree == 2) return 1;
  if (std::popcount(arms) != cells_[cell].degree) return impossible;
  const std::array<std::pair<std::uint8_t, int>, 4> ways{
      {{north, -stride_}, {west, -1}, {east, 1}, {south, stride_}}};
  for (const auto& [arm, offset] : ways) {
    if ((arms & arm) != 0 && cells_[cell + offset].degree == 0) return impossible;
  }
  if (cells_[cell].degree == 1 || arms == (north | south) || arms == (west | east)) return 0;
  const int inside = across(cell, arms);
  if (cells_[inside].degree < 2) return 0;
  const std::uint8_t further = spare_needed(inside, arms);
  return (arms & south) != 0 ? std::min<std::uint8_t>(further, 1) : further;
}

void Sweep::enter(std::size_t depth, int spare) {
  Level& level = levels_[depth];
  const int cell = level.cell;
  level.changes = trail_.size();
  level.choices = 0;
  level.spare = spare;
  if (level.starts_diagonal) {
    level.key = front_key(depth);
    if (dead_ends_[level.key % remembered] == level.key) return;
  }
  level.entering = ((cells_[cell - stride_].arms & south) != 0 ? north : 0) |
                   ((cells_[cell - 1].arms & east) != 0 ? west : 0);
  for (int leaving = 0; leaving < 4; ++leaving) {
    const auto arms = static_cast<std::uint8_t>(level.entering | leaving * east);
    if (cells_[cell].spare_needed[arms] > spare) continue;
    // Of the cells across, those to the north are filled already.
    const auto follows = [&](std::uint8_t corner, std::uint8_t opposite) {
      const Cell& before = cells_[across(cell, corner)];
      return before.degree < 2 || ((arms != corner || before.arms == corner) &&
                                   (before.arms != opposite || arms == opposite || arms == 0));
    };
    if (cells_[cell].degree == 1 ||
        (follows(north | west, south | east) && follows(north | east, south | west)))
      level.choices |= 1 << leaving;
  }
}

void Sweep::set_mate(int cell, int mate) {
  trail_.push_back({cell, cells_[cell].mate});
  cells_[cell].mate = mate;
}

bool Sweep::link(int from, int to) {
  const int one = cells_[from].mate;
  const int other = cells_[to].mate;
  if (one == to || (one < 0 && other < 0)) return one == other;
  if (one >= 0) set_mate(one, other);
  if (other >= 0) set_mate(other, one);
  return true;
}

bool Sweep::choose(int cell, std::uint8_t arms) {
  cells_[cell].arms = arms;
  const Cell& right = cells_[cell + 1];
  const bool right_is_entered = (cells_[cell + 1 - stride_].arms & south) != 0;
  if ((arms & east) != 0 && right_is_entered) {
    // That makes the cell a corner, which is best checked at once.
    const Cell& inside = cells_[cell - stride_];
    if (right.degree == 1 || (inside.degree == 2 && inside.arms != (north | west))) return false;
  }
  // The cell inside a south-east corner cannot be entered.
  if ((arms & east) != 0 && right.degree == 2 && is_corner(cell - stride_, south | east)) return false;
  if ((arms & south) != 0 && cells_[cell + stride_].degree == 2 && is_corner(cell - 1, south | east))
    return false;
  const int mate = cells_[cell].mate;  // A wire does not touch itself.
  if (mate < 0) {
    if ((arms & east) == 0 && right.mate == mate) return false;
    if ((arms & south) == 0 && cells_[cell + stride_].mate == mate) return false;
  }
  return ((arms & east) == 0 || link(cell, cell + 1)) && ((arms & south) == 0 || link(cell, cell + stride_));
}

// All that the rest of the search depends on: the ends of wires on this diagonal, and the corners behind it.
std::uint64_t Sweep::front_key(std::size_t depth) const {
  std::uint64_t key = (depth << 8 | levels_[depth].spare) << 40;
  do {
    const int cell = levels_[depth].cell;
    const auto corner_of = [&](int at) {
      return is_corner(at, north | west) ? 1U : is_corner(at, south | east) ? 2U : 0U;
    };
    const unsigned behind = (cells_[cell - stride_].arms & south) | (cells_[cell - 1].arms & east) |
                            corner_of(cell - stride_ - 1) | corner_of(cell - 1) << 4 |
                            corner_of(cell - stride_) << 6;
    const bool is_passed = (behind & (south | east)) == (south | east);
    key = (key ^ (behind | std::uint64_t{static_cast<unsigned>(is_passed ? 0 : cells_[cell].mate)} << 8)) *
          0x9e3779b97f4a7c15;
    key ^= key >> 29;
  } while (++depth < levels_.size() && !levels_[depth].starts_diagonal);
  return key;
}

Answer Sweep::run(std::uint64_t cells) {
  for (; cells > 0; --cells) {
    Level& level = levels_[depth_];
    for (; trail_.size() > level.changes; trail_.pop_back())
      cells_[trail_.back().cell].mate = trail_.back().mate;
    if (level.choices == 0) {
      if (level.starts_diagonal) dead_ends_[level.key % remembered] = level.key;
      if (depth_ == 0) return Answer::no;
      --depth_;
      continue;
    }
    // An empty cell is the last resort.
    const int leaving = std::bit_width(level.choices) - 1;
    level.choices ^= 1 << leaving;
    const auto arms = static_cast<std::uint8_t>(level.entering | leaving * east);
    if (!choose(level.cell, arms)) continue;
    if (++depth_ == levels_.size()) return Answer::yes;
    enter(depth_, level.spare - (arms == 0 ? 1 : 0));
  }
  return Answer::unknown;
}

Solution Sweep::solution() const {
  DisjointSets wires(puzzle_.vertices().size());
  std::vector<int> edges;
  for (const Level& level : levels_) {
    const Cell& cell = cells_[level.cell];
    for (const auto& [arm, next] : {std::pair{east, level.cell + 1}, {south, level.cell + stride_}}) {
      if ((cell.arms & arm) == 0) continue;
      wires.join(cell.vertex, cells_[next].vertex);
      edges.push_back(puzzle_.edge_between(cell.vertex, cells_[next].vertex));
    }
  }
  std::vector<int> task_of(puzzle_.vertices().size());
  Solution solution(puzzle_.tasks().size());
  for (int task = 0; task < std::ssize(solution); ++task)
    task_of[wires.find(puzzle_.tasks()[task].terminals.front())] = task;
  for (const int edge : edges)
    solution[task_of[wires.find(puzzle_.edges()[edge].from)]].push_back(puzzle_.edges()[edge].link);
  return solution;
}

// The time that a search takes differs widely between the corners, so all four take turns.
std::optional<Solution> sweep_from_corners(const Puzzle& puzzle, int spare, Allowance& allowance) {
  constexpr std::uint64_t turn = 50'000;
  std::vector<Sweep> sweeps;
  sweeps.reserve(4);
  for (int corner = 0; !allowance.is_spent(); corner = (corner + 1) % 4) {
    if (corner == std::ssize(sweeps)) sweeps.emplace_back(puzzle, corner, spare);
    const Answer answer = sweeps[corner].run(turn);
    allowance.spend(turn);
    if (answer == Answer::yes) return sweeps[corner].solution();
    if (answer == Answer::no) break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Solution> sweep_diagonals(const Puzzle& puzzle, Allowance& allowance) {
  constexpr int most_spare = 7;
  const auto is_pair = [](const Puzzle::Task& task) { return task.terminals.size() == 2; };
  if (!puzzle.is_flat() || puzzle.has_exits() || !std::ranges::all_of(puzzle.tasks(), is_pair))
    return std::nullopt;
  // Each search has an entry for every cell of the box, however little of it a winding room takes.
  const auto [low, high] = puzzle.box();
  if (std::int64_t{high.row - low.row + 1} * (high.col - low.col + 1) > 4 * std::ssize(puzzle.vertices()))
    return std::nullopt;
  for (int spare = 0; spare <= most_spare; spare += 1 + spare / 3) {
    if (std::optional<Solution> solution = sweep_from_corners(puzzle, spare, allowance)) return solution;
  }
  return std::nullopt;
}

}  // namespace wb::exact
