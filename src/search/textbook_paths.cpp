#include "search/textbook_paths.hpp"

#include <algorithm>
#include <vector>

namespace wb {
namespace {

constexpr std::size_t fewest_paths_for_trial = 16;
constexpr std::size_t most_trial_paths = 4;

// What things cost, roughly, in steps of the run search.
constexpr std::int64_t cost_of_tile_step = 2;
constexpr std::int64_t cost_of_building_run = 12;
constexpr std::int64_t cost_of_maze_step = 2;
constexpr std::int64_t cost_of_building_maze_cell = 3;

// These keep the building of a graph, and one search on it, well under a second.
constexpr std::int64_t most_runs = 1 << 20;
constexpr std::int64_t most_maze_cells = 1 << 22;
constexpr std::int64_t most_run_steps = 1 << 23;

bool is_single_line(const BitGrid& blocked) { return blocked.rows() == 1 || blocked.cols() == 1; }

// On a board that is one line, tiles would be nearly all padding and there is only one way to go.
Path path_along_line(const BitGrid& blocked, const PathEnds& ends) {
  const auto [first, last] = std::minmax(ends.source, ends.target);
  for (int row = first.row; row <= last.row; ++row) {
    const auto words = blocked.row_words(row);
    for (int word = first.col / 64; word <= last.col / 64; ++word) {
      std::uint64_t obstacles = words[word];
      if (word == first.col / 64) obstacles &= ~std::uint64_t{0} << (first.col % 64);
      if (word == last.col / 64) obstacles <<= 63 - last.col % 64;
      if (obstacles != 0) return {};
    }
  }
  return {ends.source, ends.target};
}

// The size of the graph of runs, if it is worth a trial.
std::optional<RunGraph::Size> promising_graph(const BitGrid& blocked, std::size_t paths) {
  if (paths < fewest_paths_for_trial || is_single_line(blocked)) return std::nullopt;
  const RunGraph::Size size = RunGraph::size_of(blocked);
  // Each island of obstacles adds a loop to the graph, and arrivals to the runs behind it.
  const bool many_islands = 8 * (size.contacts - size.runs) > size.runs;
  return many_islands || size.runs > most_runs ? std::nullopt : std::optional(size);
}

std::int64_t run_step_limit(std::int64_t runs) { return std::min(64 * runs, most_run_steps); }

// The free cells, if a graph of the maze is worth a trial.
std::optional<std::int64_t> promising_maze(const BitGrid& blocked, std::size_t paths) {
  if (paths < fewest_paths_for_trial || is_single_line(blocked)) return std::nullopt;
  const std::optional<std::int64_t> cells = MazeGraph::cells_if_maze(blocked);
  return cells > most_maze_cells ? std::nullopt : cells;
}

std::optional<MazeGraph> maze_if_quicker(const BitGrid& blocked, std::span<const PathEnds> wanted,
                                         std::span<const PathEnds> sample, std::int64_t to_beat) {
  if (to_beat <= 0) return std::nullopt;
  std::vector<Position> ends;
  for (const PathEnds& path : wanted) ends.insert(ends.end(), {path.source, path.target});
  MazeGraph graph(blocked, ends);
  MazeSearch search(graph);
  for (const PathEnds& path : sample) {
    search.find_path(path.source, path.target);
    to_beat -= cost_of_maze_step * search.steps();
  }
  if (to_beat <= 0) return std::nullopt;
  return graph;
}

std::optional<RunGraph> runs_if_quicker(const BitGrid& blocked, std::span<const PathEnds> sample,
                                        std::int64_t to_beat) {
  if (to_beat <= 0) return std::nullopt;
  RunGraph graph(blocked);
  RunSearch search(graph);
  for (const PathEnds& path : sample) {
    if (!search.find_path(path.source, path.target, std::min(to_beat, run_step_limit(graph.run_count()))))
      return std::nullopt;
    to_beat -= search.steps();
  }
  return graph;
}

}  // namespace

LayerGraphs graph_if_quicker(const BitGrid& blocked, std::span<const PathEnds> wanted, const Stop& stop) {
  const std::optional<std::int64_t> maze_cells = promising_maze(blocked, wanted.size());
  const std::optional<RunGraph::Size> size = promising_graph(blocked, wanted.size());
  if (!maze_cells && !size) return {};
  const std::size_t spacing = std::max(fewest_paths_for_trial, wanted.size() / most_trial_paths);

  TileSearch tiles(blocked);
  std::vector<PathEnds> sample;
  std::int64_t by_tiles = 0;
  for (std::size_t i = spacing / 2; i < wanted.size(); i += spacing) {
    sample.push_back(wanted[i]);
    tiles.find_path(wanted[i].source, wanted[i].target, stop);
    by_tiles += cost_of_tile_step * tiles.steps();
  }
  const auto left_after = [&](std::int64_t building) {
    return by_tiles - building / static_cast<std::int64_t>(spacing);
  };
  LayerGraphs graphs;
  if (maze_cells && !stop.requested())
    graphs.maze =
        maze_if_quicker(blocked, wanted, sample, left_after(cost_of_building_maze_cell * *maze_cells));
  if (size && !graphs.maze && !stop.requested())
    graphs.runs = runs_if_quicker(blocked, sample, left_after(cost_of_building_run * size->runs));
  return graphs;
}

TextbookPaths::TextbookPaths(const BitGrid& blocked, const LayerGraphs& graphs) : blocked_(blocked) {
  if (graphs.maze) maze_.emplace(*graphs.maze);
  if (!graphs.runs) return;
  runs_.emplace(*graphs.runs);
  run_step_limit_ = run_step_limit(graphs.runs->run_count());
}

Path TextbookPaths::find(const PathEnds& ends, const Stop& stop) {
  if (ends.source == ends.target) return {ends.source};
  if (stop.requested()) return {};
  if (is_single_line(blocked_)) return path_along_line(blocked_, ends);
  if (maze_) return maze_->find_path(ends.source, ends.target);
  if (runs_) {
    if (std::optional<Path> path = runs_->find_path(ends.source, ends.target, run_step_limit_))
      return std::move(*path);
  }
  if (!tiles_) tiles_.emplace(blocked_);
  return tiles_->find_path(ends.source, ends.target, stop);
}

std::uint64_t TextbookPaths::memory(const BitGrid& blocked, std::size_t paths, int threads) {
  if (is_single_line(blocked)) return 0;
  const std::uint64_t workspaces = std::min<std::uint64_t>(threads, paths);
  const RunGraph::Size size = promising_graph(blocked, paths).value_or(RunGraph::Size{});
  const std::optional<std::int64_t> cells = promising_maze(blocked, paths);
  const std::uint64_t by_runs = RunGraph::memory(size) + workspaces * RunSearch::memory(size);
  const std::uint64_t by_maze =
      cells ? MazeGraph::memory(*cells) + workspaces * MazeSearch::memory(*cells) : 0;
  return workspaces * TileSearch::memory(blocked.rows(), blocked.cols(), paths) + std::max(by_runs, by_maze);
}

}  // namespace wb
