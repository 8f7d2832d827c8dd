// A puzzle as a formula. It loses no layout's connections, so a "no" is a proof.
//
// A task with one connection is a path of edges, whose cells all carry the task's number. A larger task owns
// cells, and among them each terminal has a path of its own to an earlier one.
//
// The other rules describe the layout that, of all with the same connections, has the fewest cells and then
// has them nearest to the board's first cell: no wire touches itself, and no corner can be folded back.
#pragma once

#include <span>
#include <vector>

#include "grid/exact/puzzle.hpp"
#include "grid/exact/sat.hpp"

namespace wb::exact {

class Encoding {
 public:
  // An upper estimate, made without building the formula.
  static std::uint64_t clause_count(const Puzzle& puzzle);

  Encoding(const Puzzle& puzzle, std::uint64_t seed);

  // Whether all the tasks of these jobs, which are in order, can be whole, whatever becomes of the others.
  Answer can_complete(std::span<const int> jobs, Allowance& allowance);
  // After its `no`: those of the jobs that the proof needed.
  std::vector<int> to_blame(std::span<const int> jobs) const;
  // As few of a conflict's jobs as are found to conflict too.
  std::vector<int> least_conflict(std::vector<int> jobs, Allowance& allowance);

  // Whether a layout leaves at most `open` connections open.
  Answer can_leave(int open, Allowance& allowance);

  // After a `yes`, for a puzzle with no exits. The moves may close loops or lead nowhere.
  Solution solution() const;

 private:
  bool is_path(int task) const { return puzzle_.tasks()[task].connections() == 1; }
  Literal joins(int one, int other) const;
  std::vector<Literal> edges_at(int vertex) const;

  void add_paths();
  void add_numbers();
  void add_tree(int task);
  void add_tree_path(int task, int terminal, std::vector<std::vector<Literal>>& passing);
  void add_corner(int vertex, const Position& first, const Position& second);

  const Puzzle& puzzle_;
  Sat sat_;
  std::vector<Literal> whole_;               // By task.
  std::vector<Literal> missing_;             // By connection.
  std::vector<Literal> more_missing_than_;   // Made when first needed.
  std::vector<Literal> on_edge_;             // By edge: a path takes it.
  std::vector<Literal> on_path_;             // By free vertex.
  std::vector<Literal> on_tree_;             // By free vertex.
  std::vector<std::vector<Literal>> owned_;  // By task and vertex; empty for a path.
};

}  // namespace wb::exact
