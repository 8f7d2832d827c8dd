#include "grid/kept_wires.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "grid/route_board.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

// Whose pin a cell is.
class PinOwners {
 public:
  static constexpr int nobody = -1;

  explicit PinOwners(const Board& board) : board_(board) {
    for (int net = 0; net < std::ssize(board.nets); ++net) {
      for (const Position& pin : board.nets[net].pins) {
        for (int layer = Board::first_layer(pin.layer); layer <= board.last_layer(pin.layer); ++layer)
          owners_.emplace(key({pin.row, pin.col, layer}), net);
      }
    }
  }

  int at(const Position& cell) const {
    if (!board_.contains(cell) || board_.is_blocked(cell)) return nobody;
    const auto found = owners_.find(key(cell));
    return found == owners_.end() ? nobody : found->second;
  }

  // The net that an earlier wire belongs to.
  int of(const NetResult& wire) const {
    int joined = nobody;
    for (const Path& path : wire.paths) {
      const int first = at(path.front());
      const int last = at(path.back());
      for (const int net : {first, last}) {
        if (net != nobody && valid_utf8(board_.nets[net].name) == wire.name) return net;
      }
      if (joined == nobody && (first == last || wire.paths.size() > 1)) joined = std::max(first, last);
    }
    return joined;
  }

 private:
  std::int64_t key(const Position& cell) const {
    return (std::int64_t{cell.layer} * board_.rows + cell.row) * board_.cols + cell.col;
  }

  const Board& board_;
  std::unordered_map<std::int64_t, int> owners_;
};

bool can_be_followed(const Path& path, const Position& size) {
  for (std::size_t index = 0; index < path.size(); ++index) {
    const auto [row, col, layer] = path[index];
    if (std::min({row, col, layer}) < 0 || row >= size.row || col >= size.col || layer >= size.layer)
      return false;
    const Position& before = path[index == 0 ? 0 : index - 1];
    if ((before.row != row) + (before.col != col) + (before.layer != layer) > 1) return false;
  }
  return !path.empty();
}

template <typename Visit>
void for_each_step(const NetResult& net, Visit visit) {
  for (const Path& path : net.paths) {
    Position last = path.front();
    for_each_cell(path, [&](const Position& cell) {
      if (cell != last) visit(last, cell);
      last = cell;
    });
  }
}

Links in_order(Links links) {
  for (auto& [from, to] : links) {
    if (to < from) std::swap(from, to);
  }
  std::ranges::sort(links);
  return links;
}

}  // namespace

std::optional<std::string> why_not_to_keep(const Board& board, const Routing& earlier,
                                           const Position& earlier_size) {
  bool has_wires = false;
  for (const NetResult& net : earlier.nets) {
    has_wires = has_wires || !net.paths.empty();
    if (!std::ranges::all_of(net.paths,
                             [&](const Path& path) { return can_be_followed(path, earlier_size); }))
      return fmt::format("the wire of net '{}' leaves the board or jumps", printable(net.name));
  }
  const PinOwners owners(board);
  const auto is_stray = [&](const NetResult& net) { return owners.of(net) == PinOwners::nobody; };
  if (has_wires && std::ranges::all_of(earlier.nets, is_stray))
    return "none of its wires is of a net of this board";
  return std::nullopt;
}

KeptWires::KeptWires(const GridFabric& fabric, const Routing& earlier)
    : fabric_(fabric), earlier_(fabric.board().nets.size()), links_(earlier_.size()) {
  const Board& board = fabric.board();
  const PinOwners owners(board);
  std::vector<bool> is_taken(board.cell_count());
  for (const NetResult& wire : earlier.nets) {
    const int net = owners.of(wire);
    if (net == PinOwners::nobody) continue;
    const auto may_use = [&](const Position& cell) {
      if (!board.contains(cell)) return false;
      return fabric.is_wall(fabric.node(cell)) ? owners.at(cell) == net : !is_taken[fabric.node(cell)];
    };
    // Nets that have been made one keep all their wires.
    earlier_[net] = &wire;
    for_each_step(wire, [&](const Position& from, const Position& to) {
      if (may_use(from) && may_use(to)) links_[net].emplace_back(fabric.node(from), fabric.node(to));
    });
    for (const auto& [from, to] : links_[net]) is_taken[from] = is_taken[to] = true;
  }
}

Wire KeptWires::wire_for(const Job& job) const { return wire_from(job, links_[job.net]); }

std::vector<Wire> KeptWires::wires_for(const Layout& layout) const {
  std::vector<Wire> wires;
  wires.reserve(layout.job_count());
  for (int job = 0; job < layout.job_count(); ++job) wires.push_back(wire_for(layout.job(job)));
  return wires;
}

void KeptWires::restore_paths(int net, const Wire& wire, NetResult& result) const {
  // The path of two pins has but one form.
  if (earlier_[net] == nullptr || fabric_.board().nets[net].pins.size() == 2 || wire.branches.empty()) return;
  Links before;
  bool is_on_board = true;
  for_each_step(*earlier_[net], [&](const Position& from, const Position& to) {
    is_on_board = is_on_board && fabric_.board().contains(from) && fabric_.board().contains(to);
    before.emplace_back(fabric_.node(from), fabric_.node(to));
  });
  if (!is_on_board || in_order(std::move(before)) != in_order(links_of(wire))) return;
  result.paths.clear();
  for (const Path& path : earlier_[net]->paths) {
    Path corners;
    for (const Position& position : path) {
      if (corners.empty() || corners.back() != position) extend_path(corners, position);
    }
    if (corners.size() > 1) result.paths.push_back(std::move(corners));
  }
}

}  // namespace wb
