#include "route/plain_nets.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <vector>

#include "search/tile_search.hpp"

namespace wb {
namespace {

// Nets times cells. Below this, handing nets to other threads costs more than routing them.
constexpr std::int64_t work_worth_sharing = 1 << 22;

bool is_single_line(const Board& board) { return board.rows == 1 || board.cols == 1; }

// On a board that is one line, tiles would be nearly all padding and there is only one way to go.
Path path_along_line(const BitGrid& blocked, const Position& source, const Position& target) {
  const auto [first, last] = std::minmax(source, target);
  for (int row = first.row; row <= last.row; ++row) {
    const auto words = blocked.row_words(row);
    for (int word = first.col / 64; word <= last.col / 64; ++word) {
      std::uint64_t obstacles = words[word];
      if (word == first.col / 64) obstacles >>= first.col % 64, obstacles <<= first.col % 64;
      if (word == last.col / 64) obstacles <<= 63 - last.col % 64;
      if (obstacles != 0) return {};
    }
  }
  return source == target ? Path{source} : Path{source, target};
}

Figures figures_of(const Path& corners) {
  Figures figures{.connections = 1, .connected = 1};
  for (std::size_t i = 1; i < corners.size(); ++i)
    figures.length +=
        std::abs(corners[i].row - corners[i - 1].row) + std::abs(corners[i].col - corners[i - 1].col);
  figures.bends = std::max<std::int64_t>(0, std::ssize(corners) - 2);
  figures.cost = figures.length;
  return figures;
}

// Routes nets on one thread.
class PlainRouter {
 public:
  PlainRouter(const Board& board, const Stop& stop) : board_(board), stop_(stop) {}

  NetResult route(const Net& net) {
    const Position source{net.pins[0].row, net.pins[0].col};
    const Position target{net.pins[1].row, net.pins[1].col};
    NetResult result{.name = net.name, .status = Status::unreachable, .figures = {.connections = 1}};
    if (board_.is_blocked(source) || board_.is_blocked(target)) {
      result.reason = Reason::pin_blocked;
      result.figures.connected = source == target ? 1 : 0;
    } else if (Path path = stop_.requested() ? Path{} : find_path(source, target); !path.empty()) {
      result.status = Status::routed;
      result.figures = figures_of(path);
      result.paths.push_back(std::move(path));
    } else if (const Reason stopped = stop_.reason(); stopped != Reason::none) {
      result.status = Status::unrouted;
      result.reason = stopped;
    } else {
      result.reason = Reason::walled_off;
    }
    return result;
  }

 private:
  Path find_path(const Position& source, const Position& target) {
    const BitGrid& blocked = board_.layers[0].blocked;
    if (is_single_line(board_)) return path_along_line(blocked, source, target);
    if (!search_) search_.emplace(blocked);
    return search_->find_path(source, target, stop_);
  }

  const Board& board_;
  const Stop& stop_;
  std::optional<TileSearch> search_;
};

// Every wire is a shortest one, so where all nets are routed their cost is the bound.
void sum_up(Routing& routing) {
  std::int64_t cost = 0;
  bool complete = true;
  for (const NetResult& net : routing.nets) {
    cost += net.figures.cost;
    complete = complete && net.status == Status::routed;
    if (net.status == Status::unrouted) routing.stopped = std::max(routing.stopped, net.reason);
  }
  if (complete) routing.cost_bound = cost;
}

}  // namespace

bool admits_plain_nets(const Board& board) {
  return board.layer_count() == 1 && board.costs.bend == 0 &&
         std::ranges::all_of(board.costs.regions,
                             [](const CostRegion& region) { return region.extra == 0; }) &&
         (board.mode == Mode::independent || board.nets.size() <= 1);
}

bool is_plain(const Board& board) {
  return admits_plain_nets(board) &&
         std::ranges::all_of(board.nets, [](const Net& net) { return net.pins.size() == 2; });
}

Routing route_plain_nets(const Board& board, const RouteOptions& options) {
  std::vector<int> nets(board.nets.size());
  std::iota(nets.begin(), nets.end(), 0);
  return route_plain_nets(board, nets, options);
}

Routing route_plain_nets(const Board& board, std::span<const int> nets, const RouteOptions& options) {
  Routing routing;
  routing.nets.resize(nets.size());
  if (nets.size() == 1 || std::ssize(nets) * board.cell_count() < work_worth_sharing) {
    PlainRouter router(board, options.stop);
    for (std::size_t i = 0; i < nets.size(); ++i) routing.nets[i] = router.route(board.nets[nets[i]]);
  } else {
    // A thread's router is safe from other tasks because routing a net starts no loop of its own.
    tbb::enumerable_thread_specific<PlainRouter> routers([&] { return PlainRouter(board, options.stop); });
    tbb::parallel_for(std::size_t{0}, nets.size(),
                      [&](std::size_t i) { routing.nets[i] = routers.local().route(board.nets[nets[i]]); });
  }
  sum_up(routing);
  return routing;
}

std::uint64_t plain_nets_memory(const Board& board, int threads) {
  const std::uint64_t nets = board.nets.size();
  // A wire seldom has more corners than a staircase across the board.
  const std::uint64_t corners = 2 * static_cast<std::uint64_t>(std::min(board.rows, board.cols));
  const std::uint64_t results = nets * (sizeof(NetResult) + corners * sizeof(Position));
  if (is_single_line(board)) return results;
  return results + std::min<std::uint64_t>(threads, nets) * TileSearch::memory(board.rows, board.cols);
}

}  // namespace wb
