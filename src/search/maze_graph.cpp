#include "search/maze_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <limits>
#include <utility>

#include "search/free_cells.hpp"

namespace wb {
namespace {

// Right, down, left and up.
constexpr std::array<Position, 4> compass{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
constexpr int unlabelled = std::numeric_limits<int>::max();

// A bit for each direction in which the next cell is free.
unsigned ways_from(const BitGrid& blocked, int row, int col) {
  return static_cast<unsigned>(col + 1 < blocked.cols() && !blocked.test(row, col + 1)) |
         static_cast<unsigned>(row + 1 < blocked.rows() && !blocked.test(row + 1, col)) << 1 |
         static_cast<unsigned>(col > 0 && !blocked.test(row, col - 1)) << 2 |
         static_cast<unsigned>(row > 0 && !blocked.test(row - 1, col)) << 3;
}

}  // namespace

std::optional<std::int64_t> MazeGraph::cells_if_maze(const BitGrid& blocked) {
  constexpr std::int64_t cells_for_each_open_square = 64;
  std::int64_t cells = std::int64_t{blocked.rows()} * blocked.cols();
  std::int64_t open_squares = 0;  // Of two by two. Those across two words are missed, which does no harm.
  for (int row = 0; row < blocked.rows(); ++row) {
    for (std::size_t word = 0; word < blocked.row_words(row).size(); ++word) {
      cells -= std::popcount(blocked.row_words(row)[word]);
      if (row == 0) continue;
      const std::uint64_t both = free_cells(blocked, row, word) & free_cells(blocked, row - 1, word);
      open_squares += std::popcount(both & both >> 1);
    }
  }
  return open_squares * cells_for_each_open_square > cells ? std::nullopt : std::optional(cells);
}

std::uint64_t MazeGraph::memory(std::int64_t cells) {
  return cells * (2 * sizeof(Junction) + 4 * sizeof(Link) +
                  (landmark_count + 1) * sizeof(int));  // As if each were a junction.
}

MazeGraph::MazeGraph(const BitGrid& blocked, std::span<const Position> ends) {
  BitGrid is_junction(blocked.rows(), blocked.cols());
  for (const Position& end : ends) is_junction.set(end.row, end.col);
  for (int row = 0; row < blocked.rows(); ++row) {
    for (std::size_t word = 0; word < blocked.row_words(row).size(); ++word) {
      for (std::uint64_t free = free_cells(blocked, row, word); free != 0; free &= free - 1) {
        const int col = static_cast<int>(64 * word) + std::countr_zero(free);
        const unsigned ways = ways_from(blocked, row, col);
        if (std::has_single_bit(ways & (ways - 1)) && !is_junction.test(row, col)) continue;
        is_junction.set(row, col);
        junctions_.push_back({.row = row, .col = col, .core = ways});
      }
    }
  }
  links_.resize(4 * junctions_.size());
  for (int link = 0; link < std::ssize(links_); ++link) {
    if ((junctions_[link / 4].core >> link % 4 & 1) != 0 && links_[link].to == none)
      follow(blocked, is_junction, link);
  }
  peel();
  place_landmarks();
}

int MazeGraph::junction_at(const Position& cell) const {
  const auto place = [](const Junction& junction) { return std::pair(junction.row, junction.col); };
  return static_cast<int>(std::ranges::lower_bound(junctions_, std::pair(cell.row, cell.col), {}, place) -
                          junctions_.begin());
}

// Sets the link and the one that runs back.
void MazeGraph::follow(const BitGrid& blocked, const BitGrid& is_junction, int link) {
  const int first = static_cast<int>(corners_.size());
  Position at{junctions_[link / 4].row, junctions_[link / 4].col};
  int direction = link % 4;
  int length = 1;
  for (;; ++length) {
    at = {at.row + compass[direction].row, at.col + compass[direction].col};
    if (is_junction.test(at.row, at.col)) break;
    const int onward = std::countr_zero(ways_from(blocked, at.row, at.col) & ~(1U << (direction ^ 2)));
    if (onward != direction) corners_.push_back(at);
    direction = onward;
  }
  const int count = static_cast<int>(corners_.size()) - first;
  for (int index = first + count - 1; index >= first; --index) corners_.push_back(Position(corners_[index]));
  const int back = 4 * junction_at(at) + (direction ^ 2);
  links_[link] = {back / 4, back, length, first, count};
  links_[back] = {link / 4, link, length, first + count, count};
}

void MazeGraph::peel() {
  std::vector<int> peeled;
  for (int first = 0; first < std::ssize(junctions_); ++first) {
    for (int leaf = first; std::has_single_bit(junctions_[leaf].core);) {
      Junction& junction = junctions_[leaf];
      junction.up = 4 * leaf + std::countr_zero(std::exchange(junction.core, 0));
      peeled.push_back(leaf);
      leaf = links_[junction.up].to;
      junctions_[leaf].core &= ~(1U << links_[junction.up].back % 4);
    }
  }
  std::for_each(peeled.rbegin(), peeled.rend(), [&](auto leaf) {
    junctions_[leaf].depth = junctions_[links_[junctions_[leaf].up].to].depth + 1;
  });
}

// At the corners and sides of the core.
void MazeGraph::place_landmarks() {
  constexpr std::array<Position, landmark_count> outward{
      {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};
  from_landmarks_.resize(junctions_.size());
  if (junctions_.empty()) return;
  const Position middle{junctions_[junctions_.size() / 2].row,
                        std::ranges::max(junctions_, {}, &Junction::col).col / 2};
  MazeSearch search(*this);
  for (int landmark = 0; landmark < landmark_count; ++landmark) {
    const auto rank = [&, way = outward[landmark]](const Junction& junction) {
      const int down = junction.row - middle.row;
      const int across = junction.col - middle.col;
      return std::pair(junction.core != 0, (way.row == 0 ? -std::abs(down) : way.row * down) +
                                               (way.col == 0 ? -std::abs(across) : way.col * across));
    };
    search.label(static_cast<int>(std::ranges::max_element(junctions_, {}, rank) - junctions_.begin()), none);
    for (const int junction : search.labelled_)
      from_landmarks_[junction][landmark] = search.distances_[junction];
  }
}

MazeSearch::MazeSearch(const MazeGraph& graph)
    : graph_(graph), distances_(graph.junctions_.size(), unlabelled) {}

std::uint64_t MazeSearch::memory(std::int64_t cells) {
  constexpr std::uint64_t bytes_a_junction = 32;
  constexpr std::uint64_t for_buckets = 1 << 18;
  return cells * bytes_a_junction + for_buckets;
}

Path MazeSearch::find_path(const Position& source, const Position& target) {
  const auto& junctions = graph_.junctions_;
  const auto& links = graph_.links_;
  route_.clear();
  tail_.clear();
  steps_ = 0;
  int from = graph_.junction_at(source);
  int to = graph_.junction_at(target);
  const auto climb = [&](int& junction, std::vector<int>& taken) {
    taken.push_back(junctions[junction].up);
    junction = links[taken.back()].to;
  };
  while (from != to && junctions[from].depth + junctions[to].depth > 0)
    junctions[from].depth > junctions[to].depth ? climb(from, route_) : climb(to, tail_);
  if (from != to) {
    label(from, to);
    if (distances_[to] == unlabelled) return {};
  }
  while (to != from) {
    int link = 4 * to;
    while ((junctions[to].core >> link % 4 & 1) == 0 ||
           distances_[links[link].to] != distances_[to] - links[link].length)
      ++link;
    tail_.push_back(link);
    to = links[link].to;
  }
  std::for_each(tail_.rbegin(), tail_.rend(), [&](auto link) { route_.push_back(links[link].back); });
  steps_ += std::ssize(route_);
  return corners_along(source, target);
}

// A* in the core, until every junction on a shortest path has its distance. With no target it labels all.
[[gnu::flatten]] void MazeSearch::label(int source, int target) {
  for (const int junction : labelled_) distances_[junction] = unlabelled;
  labelled_.clear();
  queue_.clear();
  const auto estimate = [&](const Arrival& arrival) {
    if (target == MazeGraph::none) return arrival.distance;
    const MazeGraph::Junction& at = graph_.junctions_[arrival.junction];
    const MazeGraph::Junction& goal = graph_.junctions_[target];
    int ahead = std::abs(at.row - goal.row) + std::abs(at.col - goal.col);
    for (int landmark = 0; landmark < MazeGraph::landmark_count; ++landmark) {
      ahead = std::max(ahead, std::abs(graph_.from_landmarks_[arrival.junction][landmark] -
                                       graph_.from_landmarks_[target][landmark]));
    }
    return arrival.distance + ahead;
  };
  const auto reach = [&](const Arrival& arrival) {
    if (distances_[arrival.junction] <= arrival.distance) return;
    distances_[arrival.junction] = arrival.distance;
    labelled_.push_back(arrival.junction);
    queue_.push(estimate(arrival), arrival);
  };
  reach({source, 0});
  while (!queue_.empty()) {
    const Arrival here = queue_.pop();
    if (here.distance != distances_[here.junction]) continue;
    if (target != MazeGraph::none && estimate(here) > distances_[target]) break;
    ++steps_;
    for (unsigned ways = graph_.junctions_[here.junction].core; ways != 0; ways &= ways - 1) {
      const MazeGraph::Link& link = graph_.links_[4 * here.junction + std::countr_zero(ways)];
      reach({link.to, here.distance + link.length});
    }
  }
}

Path MazeSearch::corners_along(const Position& source, const Position& target) const {
  const auto turns_before = [&](std::size_t index) {
    return index > 0 && (graph_.links_[route_[index - 1]].back ^ 2) != route_[index];
  };
  std::size_t count = 2;
  for (std::size_t index = 0; index < route_.size(); ++index)
    count += graph_.links_[route_[index]].corner_count + (turns_before(index) ? 1 : 0);
  Path path;
  path.reserve(count);
  path.push_back({source.row, source.col});
  for (std::size_t index = 0; index < route_.size(); ++index) {
    const MazeGraph::Junction& from = graph_.junctions_[route_[index] / 4];
    if (turns_before(index)) path.push_back({from.row, from.col});
    const MazeGraph::Link& link = graph_.links_[route_[index]];
    const auto first = graph_.corners_.begin() + link.first_corner;
    path.insert(path.end(), first, first + link.corner_count);
  }
  path.push_back({target.row, target.col});
  return path;
}

}  // namespace wb
