#include "search/textbook_paths.hpp"

#include <algorithm>

namespace wb {
namespace {

constexpr std::size_t fewest_paths_for_trial = 16;
constexpr std::size_t most_trial_paths = 4;

// What things cost, roughly, in steps of the run search.
constexpr std::int64_t cost_of_tile_step = 2;
constexpr std::int64_t cost_of_building_run = 12;

// These keep the building of a graph, and one search on it, well under a second.
constexpr std::int64_t most_runs = 1 << 20;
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

}  // namespace

std::optional<RunGraph> run_graph_if_quicker(const BitGrid& blocked, std::span<const PathEnds> wanted,
                                             const Stop& stop) {
  const std::optional<RunGraph::Size> size = promising_graph(blocked, wanted.size());
  if (!size) return std::nullopt;
  const std::size_t spacing = std::max(fewest_paths_for_trial, wanted.size() / most_trial_paths);

  TileSearch tiles(blocked);
  std::int64_t to_beat = 0;
  for (std::size_t i = spacing / 2; i < wanted.size(); i += spacing) {
    tiles.find_path(wanted[i].source, wanted[i].target, stop);
    to_beat += cost_of_tile_step * tiles.steps();
  }
  to_beat -= cost_of_building_run * size->runs / static_cast<std::int64_t>(spacing);
  if (to_beat <= 0 || stop.requested()) return std::nullopt;

  RunGraph graph(blocked);
  RunSearch runs(graph);
  for (std::size_t i = spacing / 2; i < wanted.size(); i += spacing) {
    if (!runs.find_path(wanted[i].source, wanted[i].target, std::min(to_beat, run_step_limit(size->runs))))
      return std::nullopt;
    to_beat -= runs.steps();
  }
  return graph;
}

TextbookPaths::TextbookPaths(const BitGrid& blocked, const std::optional<RunGraph>& graph)
    : blocked_(blocked) {
  if (!graph) return;
  runs_.emplace(*graph);
  run_step_limit_ = run_step_limit(graph->run_count());
}

Path TextbookPaths::find(const PathEnds& ends, const Stop& stop) {
  if (ends.source == ends.target) return {ends.source};
  if (stop.requested()) return {};
  if (is_single_line(blocked_)) return path_along_line(blocked_, ends);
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
  return RunGraph::memory(size) +
         workspaces * (TileSearch::memory(blocked.rows(), blocked.cols(), paths) + RunSearch::memory(size));
}

}  // namespace wb
