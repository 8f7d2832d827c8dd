#include "batch/solve.hpp"

#include <fmt/core.h>

#include "check/copper_check.hpp"
#include "check/grid_check.hpp"
#include "formats/source_text.hpp"
#include "raster/route_pcb.hpp"
#include "route/route_board.hpp"

namespace wb {
namespace {

Problem failed_check(const Fault& fault) {
  const std::string net = fault.net ? fmt::format("net {}: ", quoted_text(*fault.net)) : "";
  return {fmt::format("internal error: the routing failed its check and was discarded: {}{}", net,
                      fault.message)};
}

BoardResult solve_grid(const Board& board, const RouteOptions& options) {
  Routing routing = route_board(board, options);
  const std::vector<Fault> faults = check_grid(board, routing);
  if (!faults.empty()) return {.error = failed_check(faults.front())};
  return {.kind = BoardKind::grid,
          .rows = board.rows,
          .cols = board.cols,
          .layers = board.layer_count(),
          .independent = board.mode == Mode::independent,
          .routing = std::move(routing)};
}

BoardResult solve_pcb(const Pcb& pcb, const RouteOptions& options) {
  BoardResult result{.kind = BoardKind::pcb,
                     .layers = static_cast<int>(pcb.layers.size()),
                     .input_violations = input_violations(pcb)};
  result.routing = route_pcb(pcb, options);
  certify_routing(pcb, result.routing);
  return result;
}

std::uint64_t memory_of(const Board& board) {
  std::uint64_t bytes =
      board.layers.size() * board.rows * board.layers.front().blocked.row_words(0).size_bytes();
  for (const Net& net : board.nets)
    bytes += sizeof net + net.name.size() + net.pins.size() * sizeof(Position);
  return bytes;
}

}  // namespace

RouteOptions route_options(const RunOptions& options, const std::atomic<bool>* interrupted) {
  Stop stop{interrupted};
  if (options.time_limit) {
    const std::chrono::duration<double> limit(*options.time_limit);
    stop.deadline = std::chrono::steady_clock::now() + std::chrono::ceil<std::chrono::nanoseconds>(limit);
  }
  return {options.effort, options.seed, stop};
}

BoardResult solve(const Design& design, const RouteOptions& options) {
  BoardResult result =
      design.pcb() ? solve_pcb(*design.pcb(), options) : solve_grid(*design.board(), options);
  result.warnings = design.warnings;
  return result;
}

std::uint64_t solving_memory(const Design& design, int threads) {
  if (design.pcb()) return routing_memory(*design.pcb());
  const Board& board = *design.board();
  return memory_of(board) + routing_memory(board, threads) + grid_check_memory(board);
}

}  // namespace wb
