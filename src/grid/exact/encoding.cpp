#include "grid/exact/encoding.hpp"

#include <algorithm>
#include <bit>

#include "grid/exact/findings.hpp"

namespace wb::exact {

std::uint64_t Encoding::clause_count(const Puzzle& puzzle) {
  const std::uint64_t per_cell = puzzle.is_flat() ? 12 : 32;
  std::uint64_t tree_paths = 0;
  for (const Puzzle::Task& task : puzzle.tasks())
    tree_paths += task.connections() > 1 ? task.connections() : 0;
  return puzzle.vertices().size() * per_cell * (2 + tree_paths) +
         puzzle.edges().size() * 2 * (1 + std::bit_width(puzzle.tasks().size()));
}

Encoding::Encoding(const Puzzle& puzzle, std::uint64_t seed)
    : puzzle_(puzzle),
      sat_(seed),
      on_edge_(puzzle.edges().size(), never),
      on_path_(puzzle.vertices().size(), never),
      on_tree_(puzzle.vertices().size(), never),
      owned_(puzzle.tasks().size()) {
  const int tasks = static_cast<int>(puzzle.tasks().size());
  bool has_paths = false;
  for (int task = 0; task < tasks; ++task) {
    whole_.push_back(sat_.fresh());
    is_path(task) ? missing_.push_back(-whole_[task]) : add_tree(task);
    has_paths = has_paths || is_path(task);
  }
  if (has_paths) {
    add_paths();
    add_numbers();
  }
  for (int vertex = 0; vertex < std::ssize(puzzle.vertices()); ++vertex) {
    std::vector<Literal> owners;
    for (const std::vector<Literal>& cells : owned_) {
      if (!cells.empty()) owners.push_back(cells[vertex]);
    }
    if (!puzzle.is_free(vertex) || owners.empty()) continue;
    on_tree_[vertex] = sat_.fresh();
    sat_.require_exactly_or_none(1, owners, on_tree_[vertex]);
    sat_.add({-on_tree_[vertex], -on_path_[vertex]});
  }
  for (int vertex = 0; has_paths && vertex < std::ssize(puzzle.vertices()); ++vertex) {
    for (std::size_t second = 2; puzzle.is_free(vertex) && second < grid_moves.size(); ++second) {
      for (std::size_t first = 0; first / 2 < second / 2; ++first)
        add_corner(vertex, grid_moves[first], grid_moves[second]);
    }
  }
}

Literal Encoding::joins(int one, int other) const {
  const int edge = puzzle_.edge_between(one, other);
  return edge == Puzzle::none ? never : on_edge_[edge];
}

std::vector<Literal> Encoding::edges_at(int vertex) const {
  std::vector<Literal> edges;
  for (const int edge : puzzle_.vertices()[vertex].edges) edges.push_back(on_edge_[edge]);
  return edges;
}

void Encoding::add_paths() {
  const auto admits_paths = [&](int vertex) {
    const int task = puzzle_.vertices()[vertex].task;
    return task == Puzzle::none || is_path(task);
  };
  for (std::size_t edge = 0; edge < on_edge_.size(); ++edge) {
    if (admits_paths(puzzle_.edges()[edge].from) && admits_paths(puzzle_.edges()[edge].to))
      on_edge_[edge] = sat_.fresh();
  }
  for (int vertex = 0; vertex < std::ssize(on_path_); ++vertex) {
    const Puzzle::Vertex& here = puzzle_.vertices()[vertex];
    if (here.kind == Puzzle::Kind::exit || !admits_paths(vertex)) continue;
    const bool is_free = puzzle_.is_free(vertex);
    on_path_[vertex] = is_free ? sat_.fresh() : whole_[here.task];
    sat_.require_exactly_or_none(is_free ? 2 : 1, edges_at(vertex), on_path_[vertex]);
  }
}

// In binary: a variable for each task would be no faster, and far larger.
void Encoding::add_numbers() {
  for (std::size_t bit = 1; bit < whole_.size(); bit *= 2) {
    std::vector<Literal> is_set;
    for (const Puzzle::Vertex& vertex : puzzle_.vertices()) {
      const bool is_pin = vertex.task != Puzzle::none;
      is_set.push_back(!is_pin ? sat_.fresh() : (vertex.task & bit) != 0 ? always : never);
    }
    for (std::size_t edge = 0; edge < on_edge_.size(); ++edge) {
      const Literal one = is_set[puzzle_.edges()[edge].from];
      const Literal other = is_set[puzzle_.edges()[edge].to];
      sat_.add({-on_edge_[edge], one, -other});
      sat_.add({-on_edge_[edge], -one, other});
    }
  }
}

// The square of a free cell, its two neighbours along these moves, and the cell across.
void Encoding::add_corner(int vertex, const Position& first, const Position& second) {
  const Position at = puzzle_.vertices()[vertex].at;
  const int one = puzzle_.vertex_at(moved(at, first));
  const int other = puzzle_.vertex_at(moved(at, second));
  const Position across_at = moved(moved(at, first), second);
  const int across = puzzle_.vertex_at(across_at);
  const Literal in = joins(vertex, one);
  const Literal out = joins(vertex, other);
  // A through pin may be two corners of an upright square.
  if (in == never || out == never || across == Puzzle::none || across == one || across == other) return;
  // Three sides of a square could be cut short.
  if (vertex < one) sat_.add({-in, -out, -joins(one, across)});
  if (vertex < other) sat_.add({-in, -out, -joins(other, across)});
  if (!puzzle_.is_free(across) || at < across_at) return;
  // The corner could be folded over if the cell across were empty. On one layer, a path there turns likewise.
  if (!puzzle_.is_flat()) return sat_.add({-in, -out, on_tree_[across], on_path_[across]});
  for (const Position& move : {first, second})
    sat_.add({-in, -out, on_tree_[across], joins(across, puzzle_.vertex_at(moved(across_at, move)))});
}

void Encoding::add_tree(int task) {
  const Puzzle::Task& tree = puzzle_.tasks()[task];
  std::vector<Literal>& owned = owned_[task];
  for (const Puzzle::Vertex& vertex : puzzle_.vertices())
    owned.push_back(vertex.kind == Puzzle::Kind::free ? sat_.fresh() : vertex.task == task ? always : never);
  std::vector<std::vector<Literal>> passing(owned.size());
  for (int terminal = tree.leaves ? 0 : 1; terminal < std::ssize(tree.terminals); ++terminal)
    add_tree_path(task, terminal, passing);
  for (int vertex = 0; vertex < std::ssize(owned); ++vertex) {
    if (!puzzle_.is_free(vertex)) continue;
    for (const Literal path : passing[vertex]) sat_.add({-path, owned[vertex]});
    passing[vertex].push_back(-owned[vertex]);
    sat_.add(passing[vertex]);
  }
}

// A shortest way does not touch itself, so its cells describe it: the first has one neighbour on it, and the
// others have two until it comes to an earlier terminal or an exit.
void Encoding::add_tree_path(int task, int terminal, std::vector<std::vector<Literal>>& passing) {
  const std::vector<Puzzle::Vertex>& vertices = puzzle_.vertices();
  const int start = puzzle_.tasks()[task].terminals[terminal];
  std::vector<Literal> on(vertices.size(), never);
  for (std::size_t vertex = 0; vertex < on.size(); ++vertex) {
    if (vertices[vertex].task == Puzzle::none || vertices[vertex].task == task) on[vertex] = sat_.fresh();
    passing[vertex].push_back(on[vertex]);
  }
  missing_.push_back(-on[start]);
  sat_.add({-whole_[task], on[start]});
  std::vector<Literal> ends{-on[start]};
  for (int vertex = 0; vertex < std::ssize(on); ++vertex) {
    if (on[vertex] == never) continue;
    const Puzzle::Vertex& here = vertices[vertex];
    const bool is_end = here.kind == Puzzle::Kind::exit || (here.task == task && vertex < start);
    if (is_end) ends.push_back(on[vertex]);
    std::vector<Literal> beside;
    for (const int edge : here.edges) beside.push_back(on[puzzle_.edges()[edge].other(vertex)]);
    sat_.require_exactly(is_end || vertex == start ? 1 : 2, beside, on[vertex]);
  }
  sat_.add(ends);
}

Answer Encoding::can_complete(std::span<const int> jobs, Allowance& allowance) {
  std::vector<Literal> assumptions;
  for (std::size_t task = 0; task < whole_.size(); ++task) {
    if (std::ranges::binary_search(jobs, puzzle_.tasks()[task].job)) assumptions.push_back(whole_[task]);
  }
  return sat_.solve(assumptions, allowance);
}

std::vector<int> Encoding::to_blame(std::span<const int> jobs) const {
  std::vector<int> blamed;
  for (std::size_t task = 0; task < whole_.size(); ++task) {
    const int job = puzzle_.tasks()[task].job;
    if (std::ranges::binary_search(jobs, job) && sat_.is_to_blame(whole_[task])) blamed.push_back(job);
  }
  return blamed;
}

std::vector<int> Encoding::least_conflict(std::vector<int> jobs, Allowance& allowance) {
  return shrink_conflict(std::move(jobs), allowance, [&](std::span<const int> rest, Allowance& share) {
    return can_complete(rest, share) == Answer::no;
  });
}

Answer Encoding::can_leave(int open, Allowance& allowance) {
  if (open >= std::ssize(more_missing_than_)) more_missing_than_ = sat_.tally(missing_, open + 1);
  const Literal few_enough = -more_missing_than_[open];
  return sat_.solve({&few_enough, 1}, allowance);
}

Solution Encoding::solution() const {
  Solution solution(puzzle_.tasks().size());
  std::vector<bool> reached(puzzle_.vertices().size());
  for (int task = 0; task < std::ssize(solution); ++task) {
    std::vector<int> waiting = puzzle_.tasks()[task].terminals;
    for (const int terminal : waiting) reached[terminal] = true;
    for (std::size_t index = 0; index < waiting.size(); ++index) {
      const int vertex = waiting[index];
      for (const int edge : puzzle_.vertices()[vertex].edges) {
        const int next = puzzle_.edges()[edge].other(vertex);
        if (!sat_.holds(is_path(task) ? on_edge_[edge] : owned_[task][next])) continue;
        solution[task].push_back(puzzle_.edges()[edge].link);
        if (!reached[next]) waiting.push_back(next);
        reached[next] = true;
      }
    }
  }
  return solution;
}

}  // namespace wb::exact
