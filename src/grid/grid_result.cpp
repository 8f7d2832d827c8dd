#include "grid/grid_result.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace wb {
namespace {

bool holds(const Position& pin, const Position& cell) {
  return pin.row == cell.row && pin.col == cell.col && (pin.layer == every_layer || pin.layer == cell.layer);
}

std::optional<Position> first_free_cell(const Board& board, const Position& pin) {
  for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer) {
    if (!board.is_blocked({pin.row, pin.col, layer})) return Position{pin.row, pin.col, layer};
  }
  return std::nullopt;
}

// A path that ends on the first pin is turned round to start there.
Path path_of(const GridFabric& fabric, const Branch& branch, const Position& first_pin) {
  Path path;
  for (const Node node : branch) extend_path(path, fabric.position(node));
  if (holds(first_pin, path.back())) std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace

Cost total_bound(std::span<const BareBoardOutcome> outcomes) {
  Cost bound = 0;
  for (const BareBoardOutcome& outcome : outcomes) bound += outcome.bound;
  return bound;
}

void set_bounds(Routing& routing, std::span<const BareBoardOutcome> outcomes, std::int64_t least_open) {
  if (routing.stopped != Reason::none) return;
  if (std::ranges::count(routing.nets, Status::unreachable, &NetResult::status) == 0)
    routing.cost_bound = total_bound(outcomes) / step_cost;
  Figures total;
  std::vector<Cost> bounds;
  for (std::size_t net = 0; net < outcomes.size(); ++net) {
    total += routing.nets[net].figures;
    total.connections -= outcomes[net].open;
    bounds.push_back(outcomes[net].bound);
  }
  if (total.connections - total.connected > least_open) return;
  // A net that misses a connection might cost nothing, and any other costs at least its bound.
  std::ranges::sort(bounds, std::greater<>());
  const Cost least =
      std::accumulate(bounds.begin() + std::min(least_open, std::ssize(bounds)), bounds.end(), Cost{0});
  const bool is_complete =
      std::ranges::count(routing.nets, Status::routed, &NetResult::status) == std::ssize(bounds);
  routing.optimal = total.cost * step_cost == least ? Optimal::cost
                    : is_complete                   ? Optimal::unproved
                                                    : Optimal::connections;
}

NetResult grid_net_result(const GridFabric& fabric, int net, const BareBoardOutcome& outcome,
                          const Wire& wire, Reason stopped) {
  const Board& board = fabric.board();
  const std::vector<Position>& pins = board.nets[net].pins;
  NetResult result{.name = board.nets[net].name, .figures = fabric.count_moves(wire.branches)};
  result.figures.cost = wire.cost / step_cost;
  result.figures.connections = std::ssize(pins) - 1;
  result.figures.connected = result.figures.connections - wire.open;
  for (const Branch& branch : wire.branches) result.paths.push_back(path_of(fabric, branch, pins.front()));

  const bool pin_blocked =
      std::ranges::any_of(pins, [&](const Position& pin) { return !first_free_cell(board, pin); });
  if (pin_blocked || outcome.walled_off) {
    result.status = Status::unreachable;
    result.reason = pin_blocked ? Reason::pin_blocked : Reason::walled_off;
  } else if (wire.open > 0) {
    result.reason = stopped == Reason::none ? Reason::congestion : stopped;
  } else {
    result.status = Status::routed;
    // All the pins are on one cell; the one with the highest layer names it.
    if (result.paths.empty()) result.paths = {{*first_free_cell(board, std::ranges::max(pins))}};
  }
  return result;
}

void explain_unrouted(const GridFabric& fabric, int net, const Obstruction& obstruction, NetResult& result) {
  const Board& board = fabric.board();
  Diagnosis& diagnosis = result.diagnosis;
  const auto pin_at = [&, &pins = board.nets[net].pins](Node node) {
    const auto found =
        std::ranges::find_if(pins, [&](const Position& pin) { return holds(pin, fabric.position(node)); });
    return static_cast<int>(found - pins.begin());
  };
  for (const auto& [from, to] : obstruction.gaps) diagnosis.open.push_back({pin_at(from), pin_at(to)});
  if (result.reason != Reason::congestion) {
    diagnosis.message = stopped_message(result.reason);
    return;
  }
  for (const int other : obstruction.nets) diagnosis.blocked_by.push_back(board.nets[other].name);
  for (const Node node : obstruction.contested) diagnosis.contested.push_back(fabric.position(node));
  const std::string where =
      diagnosis.contested.empty() ? "" : position_text(diagnosis.contested.front(), board.layer_count());
  diagnosis.message =
      congestion_message(result.figures.connections - result.figures.connected, diagnosis.blocked_by, where);
}

}  // namespace wb
