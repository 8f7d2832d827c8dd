// A part of a grid board as a small graph, with the jobs to be joined in it.
#pragma once

#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "grid/cells.hpp"

namespace wb::exact {

// A vertex is a free cell, a terminal with all its cells, or an exit: a cell just outside, where a wire may
// end as if the rest of its way were free.
class Puzzle {
 public:
  static constexpr int none = -1;

  enum class Kind { free, terminal, exit };

  struct Vertex {
    Kind kind = Kind::free;
    Position at;
    int task = none;  // Of a terminal.
    std::vector<int> edges;
  };

  struct Edge {
    int from = 0;
    int to = 0;
    std::pair<Node, Node> link;

    int other(int end) const { return end == from ? to : from; }
  };

  struct Task {
    int job = 0;
    std::vector<int> terminals;
    bool leaves = false;  // The job has further terminals, beyond the exits.

    int connections() const { return static_cast<int>(terminals.size()) - (leaves ? 0 : 1); }
  };

  explicit Puzzle(const GridFabric& fabric) : fabric_(&fabric) {}

  void add_free(Node node) { add_vertex({&node, 1}, Kind::free, none); }
  void add_exit(Node node);
  // Terminals with nothing to be joined to are left out, which makes them obstacles. Jobs are added in order.
  void add_task(int job, std::span<const Terminal> terminals, bool leaves = false);

  const std::vector<Vertex>& vertices() const { return vertices_; }
  const std::vector<Edge>& edges() const { return edges_; }
  const std::vector<Task>& tasks() const { return tasks_; }
  std::vector<int> jobs() const;  // Of each task.
  const Span& box() const { return box_; }
  bool has_exits() const { return has_exits_; }
  bool is_flat() const { return box_.low.layer == box_.high.layer; }
  bool is_free(int vertex) const { return vertex != none && vertices_[vertex].kind == Kind::free; }

  // Each gives `none` if there is none.
  int vertex_at(const Position& at) const;
  int edge_between(int one, int other) const;

 private:
  int add_vertex(std::span<const Node> nodes, Kind kind, int task);

  const GridFabric* fabric_;
  std::vector<Vertex> vertices_;
  std::vector<Edge> edges_;
  std::vector<Task> tasks_;
  std::unordered_map<Node, int> vertex_of_;
  Span box_;
  bool has_exits_ = false;
};

// The moves of each of a puzzle's tasks.
using Solution = std::vector<Links>;

}  // namespace wb::exact
