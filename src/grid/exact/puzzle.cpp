#include "grid/exact/puzzle.hpp"

namespace wb::exact {

int Puzzle::add_vertex(std::span<const Node> nodes, Kind kind, int task) {
  const int vertex = static_cast<int>(vertices_.size());
  vertices_.push_back({kind, fabric_->position(nodes.front()), task});
  for (const Node node : nodes) {
    box_.add(fabric_->position(node));
    for_each_beside(*fabric_, node, [&](Node next, const Position& there) {
      const int other = vertex_at(there);
      if (other == none || other == vertex || edge_between(vertex, other) != none) return;
      const Vertex& beside = vertices_[other];
      if (kind == beside.kind && (kind == Kind::exit || task != beside.task)) return;
      for (const int end : {vertex, other}) vertices_[end].edges.push_back(static_cast<int>(edges_.size()));
      edges_.push_back({vertex, other, {node, next}});
    });
    vertex_of_.emplace(node, vertex);
  }
  return vertex;
}

void Puzzle::add_exit(Node node) {
  has_exits_ = true;
  add_vertex({&node, 1}, Kind::exit, none);
}

void Puzzle::add_task(int job, std::span<const Terminal> terminals, bool leaves) {
  if (terminals.size() + (leaves ? 1 : 0) < 2) return;
  Task task{.job = job, .leaves = leaves};
  for (const Terminal& terminal : terminals)
    task.terminals.push_back(add_vertex(terminal, Kind::terminal, static_cast<int>(tasks_.size())));
  tasks_.push_back(std::move(task));
}

std::vector<int> Puzzle::jobs() const {
  std::vector<int> jobs;
  jobs.reserve(tasks_.size());
  for (const Task& task : tasks_) jobs.push_back(task.job);
  return jobs;
}

int Puzzle::vertex_at(const Position& at) const {
  if (!fabric_->board().contains(at)) return none;
  const auto found = vertex_of_.find(fabric_->node(at));
  return found == vertex_of_.end() ? none : found->second;
}

int Puzzle::edge_between(int one, int other) const {
  if (one == none) return none;
  for (const int edge : vertices_[one].edges) {
    if (edges_[edge].other(one) == other) return edge;
  }
  return none;
}

}  // namespace wb::exact
