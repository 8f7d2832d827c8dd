// A* over a graph of runs. It suits boards of corridors and rooms, where a detour moves the tile search's
// front by only one cell.
//
// A path arrives in a run at some column, and from there the distance grows by one a cell either way. So a
// run's few best arrivals give the distance of every cell in it, which is what the walk back needs.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include "model/position.hpp"
#include "search/run_graph.hpp"

namespace wb {

// A workspace for one thread.
class RunSearch {
 public:
  explicit RunSearch(const RunGraph& graph);

  // The corners of the textbook path between two free cells, or an empty path if there is none.
  // Gives up, with no answer, after `step_limit` steps.
  std::optional<Path> find_path(const Position& source, const Position& target, std::int64_t step_limit);

  // Links and arrivals looked at by the last search.
  std::int64_t steps() const { return steps_; }

  static std::uint64_t memory(const RunGraph::Size& size);

 private:
  static constexpr int none = -1;

  struct Arrival {
    int run = 0;
    int from_run = none;
    int row = 0;
    int col = 0;
    int distance = 0;
    int earlier = none;  // In the same run.

    int distance_at(int other_col) const { return distance + std::abs(other_col - col); }
  };

  // Where the walk back leaves a run. In the source's run it has no link.
  struct Exit {
    int col = 0;
    const RunGraph::Link* link = nullptr;
  };

  bool label(const Position& source, const Position& target, int target_run, std::int64_t step_limit);
  int record(Arrival arrival);
  int distance_at(int run, int col);
  Exit exit_from(int run, const Position& at, int distance);
  Path walk_back(const Position& target, int run);

  const RunGraph& graph_;
  std::vector<int> latest_;  // Each run's latest arrival.
  std::vector<Arrival> arrivals_;
  std::vector<int> now_;              // Arrivals whose estimate of the path's length is the current one,
  std::vector<std::uint64_t> later_;  // and a heap of the others, with their estimate in the upper half.
  Path corners_;
  std::int64_t steps_ = 0;
};

}  // namespace wb
