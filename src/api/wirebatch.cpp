// The public interface: checks its arguments, and converts to and from the model.
#include "wirebatch/wirebatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "check/grid_check.hpp"
#include "grid/route_board.hpp"
#include "model/limits.hpp"
#include "model/rectangles.hpp"
#include "model/version.hpp"

namespace wirebatch {
namespace {

constexpr double most_effort = 1e9;

template <typename... Values>
void require(bool condition, fmt::format_string<Values...> message, Values&&... values) {
  if (!condition) throw std::invalid_argument(fmt::format(message, std::forward<Values>(values)...));
}

wb::Position on_board(const wb::Board& board, const Position& position) {
  const auto [row, col, layer] = position;
  require(row >= 1 && row <= board.rows && col >= 1 && col <= board.cols,
          "[{}, {}] is off the board, which has rows 1 to {} and columns 1 to {}", row, col, board.rows,
          board.cols);
  require(layer >= every_layer && layer <= board.layer_count(),
          "there is no layer {}; the board has layers 1 to {}", layer, board.layer_count());
  return {row - 1, col - 1, layer == every_layer ? wb::every_layer : layer - 1};
}

wb::Rectangle rectangle_on(const wb::Board& board, const Position& from, const Position& to) {
  const wb::Position first = on_board(board, from);
  const wb::Position second = on_board(board, to);
  require(from.layer == to.layer, "a rectangle's corners name different layers");
  const auto [top, bottom] = std::minmax(first.row, second.row);
  const auto [left, right] = std::minmax(first.col, second.col);
  return {top, left, bottom, right, first.layer};
}

void require_cost(std::int64_t cost) {
  require(cost >= 0 && cost <= wb::limits::cost, "a cost is from 0 to {}, not {}", wb::limits::cost, cost);
}

Optimal optimal_from(wb::Optimal optimal) {
  if (optimal == wb::Optimal::cost) return Optimal::cost;
  return optimal == wb::Optimal::connections ? Optimal::connections : Optimal::unproved;
}

Figures figures_from(const wb::Figures& figures) {
  return {figures.length, figures.vias, figures.bends, figures.cost, figures.connections, figures.connected};
}

Status status_from(wb::Status status) {
  if (status == wb::Status::routed) return Status::routed;
  return status == wb::Status::unreachable ? Status::unreachable : Status::unrouted;
}

Wire wire_from(const wb::NetResult& net) {
  Wire wire{net.name, status_from(net.status), {}, figures_from(net.figures)};
  if (net.reason != wb::Reason::none) wire.reason = name_of(net.reason);
  for (const wb::Path& path : net.paths) {
    std::vector<Position>& cells = wire.paths.emplace_back();
    for_each_cell(path, [&](const wb::Position& cell) {
      cells.push_back({cell.row + 1, cell.col + 1, cell.layer + 1});
    });
  }
  return wire;
}

}  // namespace

struct Board::Storage {
  wb::Board board;
  std::set<std::string> names;
  std::map<wb::Position, std::size_t> pin_owners;  // Each cell of each pin, in exclusive mode.

  void claim_cells(const wb::Net& net) {
    std::map<wb::Position, std::size_t> claimed;
    for (const wb::Position& pin : net.pins) {
      for (int layer = wb::Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer) {
        const wb::Position cell{pin.row, pin.col, layer};
        if (const auto owner = pin_owners.find(cell); owner != pin_owners.end()) {
          throw std::invalid_argument(fmt::format("nets '{}' and '{}' both have a pin on {}",
                                                  board.nets[owner->second].name, net.name,
                                                  position_text(cell, board.layer_count())));
        }
        claimed.emplace(cell, board.nets.size());
      }
    }
    pin_owners.merge(claimed);
  }
};

Board::Board(int rows, int cols, int layers, Mode mode) {
  require(rows >= 1 && cols >= 1, "a board needs a row and a column, not {} by {}", rows, cols);
  require(layers >= 1 && layers <= wb::limits::layers, "a board has 1 to {} layers, not {}",
          wb::limits::layers, layers);
  require(std::int64_t{rows} * cols <= wb::limits::cells / layers, "a board has at most {} cells",
          wb::limits::cells);
  storage_ = std::make_unique<Storage>(Storage{wb::empty_board(rows, cols, layers)});
  storage_->board.mode = mode == Mode::independent ? wb::Mode::independent : wb::Mode::exclusive;
}

Board::Board(const Board& other) : storage_(std::make_unique<Storage>(*other.storage_)) {}
Board& Board::operator=(const Board& other) {
  if (this != &other) *this = Board(other);
  return *this;
}
Board::Board(Board&& other) noexcept = default;
Board& Board::operator=(Board&& other) noexcept = default;
Board::~Board() = default;

void Board::block(Position cell) { block(cell, cell); }

void Board::block(Position from, Position to) {
  wb::block_rectangles({rectangle_on(storage_->board, from, to)}, storage_->board);
}

void Board::add_net(const std::string& name, const std::vector<Position>& pins) {
  wb::Board& board = storage_->board;
  require(!name.empty(), "a net needs a name");
  require(!storage_->names.contains(name), "there is a net named '{}' already", name);
  require(pins.size() >= 2, "net '{}' needs two or more pins", name);
  require(std::ssize(board.nets) < wb::limits::nets, "a board has at most {} nets", wb::limits::nets);
  wb::Net net{name};
  for (const Position& pin : pins) net.pins.push_back(on_board(board, pin));
  if (board.mode == wb::Mode::exclusive) storage_->claim_cells(net);
  storage_->names.insert(name);
  board.nets.push_back(std::move(net));
}

void Board::set_costs(std::int64_t via, std::int64_t bend) {
  require_cost(via);
  require_cost(bend);
  storage_->board.costs.via = via;
  storage_->board.costs.bend = bend;
}

void Board::add_cost_region(Position from, Position to, std::int64_t extra) {
  wb::Board& board = storage_->board;
  const wb::Rectangle area = rectangle_on(board, from, to);
  require_cost(extra);
  std::vector<wb::CostRegion> overlapping{{area, extra}};
  for (const wb::CostRegion& region : board.costs.regions) {
    const wb::Rectangle& other = region.area;
    if (other.top <= area.bottom && area.top <= other.bottom && other.left <= area.right &&
        area.left <= other.right)
      overlapping.push_back(region);
  }
  if (const auto cell = wb::cell_with_extra_over(overlapping, wb::limits::cost)) {
    throw std::invalid_argument(fmt::format("the regions over {} would add up to more than {}",
                                            position_text(*cell, board.layer_count()), wb::limits::cost));
  }
  board.costs.regions.push_back({area, extra});
}

Result Board::route(const Options& options) const { return route_with_proofs(options); }

ProvedResult Board::route_with_proofs(const Options& options) const {
  require(options.effort >= 0 && options.effort <= most_effort, "effort is from 0 to {}, not {}", most_effort,
          options.effort);
  const wb::Routing routing = route_board(storage_->board, {.effort = options.effort, .seed = options.seed});
  if (const std::vector<wb::Fault> faults = check_grid(storage_->board, routing); !faults.empty()) {
    throw std::logic_error("the router's wires failed the check: " + faults.front().message);
  }
  ProvedResult result;
  result.optimal = optimal_from(routing.optimal);
  result.conflict = routing.conflict;
  result.cost_bound = routing.cost_bound;
  wb::Figures total;
  for (const wb::NetResult& net : routing.nets) {
    result.status = std::max(result.status, result.wires.emplace_back(wire_from(net)).status);
    total += net.figures;
  }
  result.figures = figures_from(total);
  return result;
}

std::string version() { return std::string(wb::program_version()); }

}  // namespace wirebatch
