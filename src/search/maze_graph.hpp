// A layer whose corridors are one cell wide, as a graph of their junctions.
//
// Dead ends are peeled off as trees that hang from a core of loops. A path climbs those trees with no search,
// and is put together from the stored corners of whole corridors.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/bit_grid.hpp"
#include "model/position.hpp"
#include "search/bucket_queue.hpp"

namespace wb {

class MazeGraph {
 public:
  // The free cells, if next to none of them lie in open room. Far quicker than building the graph.
  static std::optional<std::int64_t> cells_if_maze(const BitGrid& blocked);
  static std::uint64_t memory(std::int64_t cells);

  // Paths can be found between the given free cells, which count as junctions.
  MazeGraph(const BitGrid& blocked, std::span<const Position> ends);

 private:
  friend class MazeSearch;
  static constexpr int none = -1;

  // From a junction to the next. It is numbered 4 times the junction, plus its direction in the textbook's
  // order.
  struct Link {
    int to = none;
    int back = none;  // The link that runs the other way.
    int length = 0;
    int first_corner = 0;  // Those between its ends.
    int corner_count = 0;
  };

  struct Junction {
    int row = 0;
    int col = 0;
    int up = none;      // The link toward the core, unless it is in the core.
    int depth = 0;      // Links to the core.
    unsigned core = 0;  // A bit for each of its links that lies in the core.
  };

  int junction_at(const Position& cell) const;
  void follow(const BitGrid& blocked, const BitGrid& is_junction, int link);
  void peel();
  void place_landmarks();

  std::vector<Junction> junctions_;  // In reading order.
  std::vector<Link> links_;
  // By junction of the core, its distance from a few far ones. Two junctions are at least as far apart as
  // these differ, which bounds A* far better than a straight line does in a maze.
  static constexpr int landmark_count = 8;
  std::vector<std::array<int, landmark_count>> from_landmarks_;
  std::vector<Position> corners_;
};

// A workspace for one thread.
class MazeSearch {
 public:
  explicit MazeSearch(const MazeGraph& graph);

  // The corners of the textbook path between two of the graph's ends, or an empty path if there is none.
  Path find_path(const Position& source, const Position& target);

  // Junctions passed by the last search.
  std::int64_t steps() const { return steps_; }

  static std::uint64_t memory(std::int64_t cells);

 private:
  friend class MazeGraph;

  void label(int source, int target);
  Path corners_along(const Position& source, const Position& target) const;

  const MazeGraph& graph_;
  std::vector<int> distances_;
  std::vector<int> labelled_;
  struct Arrival {
    int junction = 0;
    int distance = 0;
  };
  BucketQueue<Arrival> queue_;
  std::vector<int> route_;  // Links from the source,
  std::vector<int> tail_;   // and from the target.
  std::int64_t steps_ = 0;
};

}  // namespace wb
