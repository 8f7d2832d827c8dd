#include "check/grid_check.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "check/wire_trace.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

using Messages = std::vector<std::string>;

constexpr std::size_t nets_in_task = 64;

// For each cell the sum of the regions over it: their corners are marked, then summed along both axes.
std::vector<std::uint32_t> region_extras(const Board& board) {
  if (board.costs.regions.empty()) return {};
  std::vector<std::uint32_t> extras(board.cell_count());
  for (const auto& [area, extra] : board.costs.regions) {
    for (int layer = Board::first_layer(area.layer); layer <= board.last_layer(area.layer); ++layer) {
      const auto mark = [&](int row, int col, std::int64_t amount) {
        if (board.contains({row, col, layer}))
          extras[cell_number(board, {row, col, layer})] += static_cast<std::uint32_t>(amount);
      };
      mark(area.top, area.left, extra);
      mark(area.top, area.right + 1, -extra);
      mark(area.bottom + 1, area.left, -extra);
      mark(area.bottom + 1, area.right + 1, extra);
    }
  }
  for (std::int64_t start = 0; start < board.cell_count(); start += board.cols) {
    const bool has_row_above = start / board.cols % board.rows != 0;
    std::uint32_t along_row = 0;
    for (std::int64_t cell = start; cell < start + board.cols; ++cell) {
      along_row += extras[cell];
      extras[cell] = along_row + (has_row_above ? extras[cell - board.cols] : 0);
    }
  }
  return extras;
}

// Unlike position_text, it can show any numbers.
std::string stray_text(const Board& board, const Position& at) {
  const bool show_layer = board.layer_count() > 1 || at.layer != 0;
  return fmt::format("[{}, {}{}]", at.row + 1LL, at.col + 1LL,
                     show_layer ? fmt::format(", {}", at.layer + 1LL) : "");
}

// What makes it impossible to follow the paths, if anything.
std::optional<std::string> malformation(const Board& board, const std::vector<Path>& paths) {
  for (const Path& path : paths) {
    if (path.empty()) return "a path has no positions";
    for (std::size_t i = 0; i < path.size(); ++i) {
      const Position& to = path[i];
      if (!board.contains(to)) return fmt::format("the wire is off the board at {}", stray_text(board, to));
      if (i == 0) continue;
      const Position& from = path[i - 1];
      if ((from.row != to.row) + (from.col != to.col) + (from.layer != to.layer) != 1)
        return fmt::format("{} to {} is not a straight move", stray_text(board, from), stray_text(board, to));
    }
  }
  return std::nullopt;
}

bool is_on_pin(const Position& cell, const Position& pin) {
  return cell.row == pin.row && cell.col == pin.col && (pin.layer == every_layer || pin.layer == cell.layer);
}

bool has_no_free_cell(const Board& board, const Position& pin) {
  for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer) {
    if (!board.is_blocked({pin.row, pin.col, layer})) return false;
  }
  return true;
}

void check_shape(const Board& board, const Net& net, const NetResult& result, const WireTrace& trace,
                 Messages& faults) {
  const auto report = [&](const std::optional<Position>& at, const char* what) {
    if (at) faults.push_back(fmt::format("the wire {} at {}", what, position_text(*at, board.layer_count())));
  };
  report(trace.on_obstacle, "is on an obstacle");
  report(trace.loop, "closes a loop");
  report(trace.loose_end, "has a loose end");
  if (net.pins.size() != 2 || result.status != Status::routed || trace.pin_apart) return;
  if (result.paths.size() != 1 || !is_on_pin(result.paths[0].front(), net.pins[0]) ||
      !is_on_pin(result.paths[0].back(), net.pins[1]))
    faults.emplace_back("the wire is not one path from the first pin to the second");
}

void check_status(const Board& board, const Net& net, const NetResult& result, const WireTrace& trace,
                  Messages& faults) {
  const auto blocked =
      std::ranges::find_if(net.pins, [&](const Position& pin) { return has_no_free_cell(board, pin); });
  const bool pins_free = blocked == net.pins.end();
  const auto pin_text = [&](const Position& pin) { return position_text(pin, board.layer_count()); };
  if (result.status != Status::routed) {
    if (pins_free && !trace.pin_apart)
      faults.push_back(fmt::format("status is {}, but all pins are joined", name_of(result.status)));
    if (pins_free && result.reason == Reason::pin_blocked)
      faults.emplace_back("reason is pin_blocked, but every pin has a free cell");
  } else if (!pins_free) {
    faults.push_back(fmt::format("status is routed, but pin {} is on an obstacle", pin_text(*blocked)));
  } else if (trace.pin_apart) {
    faults.push_back(fmt::format("status is routed, but there is a gap between pins {} and {}",
                                 pin_text(net.pins.front()), pin_text(*trace.pin_apart)));
  }
}

// The status that a reason goes with.
Status status_for(Reason reason) {
  if (reason == Reason::none) return Status::routed;
  return reason == Reason::pin_blocked || reason == Reason::walled_off ? Status::unreachable
                                                                       : Status::unrouted;
}

void check_reason(const NetResult& result, Messages& faults) {
  if (result.status == status_for(result.reason)) return;
  faults.push_back(fmt::format("status {} does not go with {}", name_of(result.status),
                               result.reason == Reason::none ? "no reason" : name_of(result.reason)));
}

void check_figures(const Figures& stated, const Figures& counted, Messages& faults) {
  const auto compare = [&](const char* name, std::int64_t Figures::*figure) {
    if (stated.*figure != counted.*figure)
      faults.push_back(fmt::format("{} is given as {}, but is {}", name, stated.*figure, counted.*figure));
  };
  compare("length", &Figures::length);
  compare("vias", &Figures::vias);
  compare("bends", &Figures::bends);
  compare("cost", &Figures::cost);
  compare("connections", &Figures::connections);
  compare("connected", &Figures::connected);
}

// Which net holds each cell, on a board where nets may not share one.
class Holders {
 public:
  explicit Holders(const Board& board) : board_(board), holders_(board.cell_count(), nobody) {
    for (int net = 0; net < std::ssize(board.nets); ++net) {
      for (const Position& pin : board.nets[net].pins) {
        for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer)
          holders_[cell_number(board, {pin.row, pin.col, layer})] = net;
      }
    }
  }

  // Takes the wire's cells, and reports each other net that it touches.
  void lay(int net, const std::vector<Path>& paths, Messages& faults) {
    std::vector<int> touched;
    for (const Path& path : paths) {
      for_each_cell(path, [&](const Position& cell) {
        int& holder = holders_[cell_number(board_, cell)];
        if (holder == nobody) holder = net;
        if (holder == net || std::ranges::find(touched, holder) != touched.end()) return;
        touched.push_back(holder);
        const Net& other = board_.nets[holder];
        const bool on_pin =
            std::ranges::any_of(other.pins, [&](const Position& pin) { return is_on_pin(cell, pin); });
        faults.push_back(fmt::format("the wire shorts with {}net '{}' at {}", on_pin ? "a pin of " : "",
                                     printable(other.name), position_text(cell, board_.layer_count())));
      });
    }
  }

 private:
  static constexpr int nobody = -1;

  const Board& board_;
  std::vector<int> holders_;
};

std::optional<std::string> net_list_fault(const Board& board, const Routing& routing) {
  if (routing.nets.size() != board.nets.size())
    return fmt::format("the number of nets is {} in the result and {} on the board", routing.nets.size(),
                       board.nets.size());
  for (std::size_t i = 0; i < board.nets.size(); ++i) {
    if (routing.nets[i].name != board.nets[i].name)
      return fmt::format("net {} is '{}' in the result and '{}' on the board", i + 1,
                         printable(routing.nets[i].name), printable(board.nets[i].name));
  }
  return std::nullopt;
}

// For a result whose figures are known to be true.
std::optional<std::string> bound_fault(const Routing& routing) {
  std::int64_t cost = 0;
  for (const NetResult& net : routing.nets) {
    if (net.status != Status::routed) return std::nullopt;
    cost += net.figures.cost;
  }
  if (routing.cost_bound.value_or(0) <= cost) return std::nullopt;
  return fmt::format("cost_bound is given as {}, but this routing costs {}", *routing.cost_bound, cost);
}

// Proofs are not repeated, but the wires may refute one.
std::optional<std::string> proof_fault(const Routing& routing) {
  if (routing.conflict.empty()) return std::nullopt;
  std::set<std::string_view> unknown(routing.conflict.begin(), routing.conflict.end());
  bool all_routed = true;
  for (const NetResult& net : routing.nets) {
    if (unknown.erase(net.name) > 0 && net.status != Status::routed) all_routed = false;
  }
  if (!unknown.empty())
    return fmt::format("conflict names '{}', which is not a net of the board", printable(*unknown.begin()));
  if (all_routed) return "the nets of the conflict are all routed";
  return std::nullopt;
}

// All but shorts, which depend on the other nets.
Messages check_net(const Board& board, const Net& net, const NetResult& result, WireTracer& tracer) {
  Messages faults;
  if (auto fault = malformation(board, result.paths)) {
    faults.push_back(std::move(*fault));
  } else {
    const WireTrace trace = tracer.trace(net.pins, result.paths);
    check_shape(board, net, result, trace, faults);
    check_status(board, net, result, trace, faults);
    check_figures(result.figures, trace.figures, faults);
  }
  check_reason(result, faults);
  return faults;
}

std::vector<Messages> check_nets(const Board& board, const Routing& routing) {
  const std::vector<std::uint32_t> extras = region_extras(board);
  std::vector<Messages> faults(board.nets.size());
  const auto check = [&](const tbb::blocked_range<std::size_t>& nets, WireTracer& tracer) {
    for (std::size_t i = nets.begin(); i != nets.end(); ++i)
      faults[i] = check_net(board, board.nets[i], routing.nets[i], tracer);
  };
  const tbb::blocked_range<std::size_t> all(0, faults.size(), nets_in_task);
  if (all.is_divisible()) {
    tbb::enumerable_thread_specific<WireTracer> tracers([&] { return WireTracer(board, extras); });
    tbb::parallel_for(all, [&](const auto& nets) { check(nets, tracers.local()); });
  } else {
    WireTracer tracer(board, extras);
    check(all, tracer);
  }
  return faults;
}

}  // namespace

std::vector<Fault> check_grid(const Board& board, const Routing& routing) {
  if (auto fault = net_list_fault(board, routing)) return {{std::nullopt, std::move(*fault)}};
  std::vector<Messages> messages = check_nets(board, routing);
  std::optional<Holders> holders;
  if (nets_compete(board)) holders.emplace(board);

  std::vector<Fault> faults;
  for (int net = 0; net < std::ssize(board.nets); ++net) {
    const std::vector<Path>& paths = routing.nets[net].paths;
    if (holders && !malformation(board, paths)) holders->lay(net, paths, messages[net]);
    for (std::string& message : messages[net]) faults.push_back({board.nets[net].name, std::move(message)});
  }
  if (!faults.empty()) return faults;
  if (auto fault = bound_fault(routing)) faults.push_back({std::nullopt, std::move(*fault)});
  if (auto fault = proof_fault(routing)) faults.push_back({std::nullopt, std::move(*fault)});
  return faults;
}

std::uint64_t grid_check_memory(const Board& board, int threads) {
  const auto cells = static_cast<std::uint64_t>(board.cell_count());
  const std::uint64_t tracers = board.nets.size() > nets_in_task ? threads : 1;
  return tracers * cells / 8 + (nets_compete(board) ? cells * sizeof(int) : 0) +
         (board.costs.regions.empty() ? 0 : cells * sizeof(std::uint32_t));
}

}  // namespace wb
