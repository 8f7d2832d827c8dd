#include "grid/grid_jobs.hpp"

#include <algorithm>
#include <map>

namespace wb {

Job job_for_net(const GridFabric& fabric, int net) {
  const Board& board = fabric.board();
  const std::vector<Position>& pins = board.nets[net].pins;
  std::map<Position, std::size_t> first_pin;
  for (std::size_t pin = 0; pin < pins.size(); ++pin) first_pin.emplace(pins[pin], pin);

  Job job{net, {}};
  for (std::size_t pin = 0; pin < pins.size(); ++pin) {
    const auto [row, col, layers] = pins[pin];
    const bool under_through_pin = layers != every_layer && first_pin.contains({row, col, every_layer});
    if (under_through_pin || first_pin[pins[pin]] != pin) continue;
    Terminal& terminal = job.terminals.emplace_back();
    for (int layer = Board::first_layer(layers); layer <= board.last_layer(layers); ++layer) {
      if (!board.is_blocked({row, col, layer})) terminal.push_back(fabric.node({row, col, layer}));
    }
  }
  return job;
}

Areas::Areas(const GridFabric& fabric) : fabric_(fabric) {
  const Board& board = fabric.board();
  DisjointSets areas(board.cell_count());
  const int layers = board.layer_count();
  int node = 0;
  const auto join_back = [&](int stride) {
    if (!fabric.is_wall(node - stride)) areas.join(node - stride, node);
  };
  for (int row = 0; row < board.rows; ++row) {
    for (int col = 0; col < board.cols; ++col) {
      for (int layer = 0; layer < layers; ++layer, ++node) {
        if (fabric.is_wall(node)) continue;
        if (row > 0) join_back(layers * board.cols);
        if (col > 0) join_back(layers);
        if (layer > 0) join_back(1);
      }
    }
  }
  area_ = std::move(areas).representatives();
}

std::vector<Job> Areas::split(const Job& job) const {
  // A wall is an area of its own. Of the walls, only the net's own pins may be entered.
  std::map<int, int> terminal_in_area;
  DisjointSets groups(job.terminals.size());
  const int count = static_cast<int>(job.terminals.size());
  for (int terminal = 0; terminal < count; ++terminal) {
    for (const Node node : job.terminals[terminal]) {
      groups.join(terminal, terminal_in_area.emplace(area_[node], terminal).first->second);
    }
  }
  for (int terminal = 0; terminal < count; ++terminal) {
    for (const Node node : job.terminals[terminal]) {
      const auto [row, col, layer] = fabric_.position(node);
      for (const Position& beside : {Position{row - 1, col, layer},
                                     {row + 1, col, layer},
                                     {row, col - 1, layer},
                                     {row, col + 1, layer},
                                     {row, col, layer - 1},
                                     {row, col, layer + 1}}) {
        if (!fabric_.board().contains(beside)) continue;
        const Node next = fabric_.node(beside);
        if (fabric_.is_wall(next) && !terminal_in_area.contains(area_[next])) continue;
        groups.join(terminal, terminal_in_area.emplace(area_[next], terminal).first->second);
      }
    }
  }
  std::vector<Job> jobs(job.terminals.size(), {job.net, {}});
  for (int terminal = 0; terminal < count; ++terminal)
    jobs[groups.find(terminal)].terminals.push_back(job.terminals[terminal]);
  std::erase_if(jobs, [](const Job& group) { return group.terminals.empty(); });
  return jobs;
}

}  // namespace wb
