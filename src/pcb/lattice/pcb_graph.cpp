// The moves of a search on a PCB's lattice, and what a wire made of them costs.
#include <bit>

#include "pcb/lattice/pcb_fabric.hpp"

namespace wb {
namespace {

// By eighths of a full turn. A search turns by more than a right angle only into a stub.
constexpr std::array<Cost, 8> turn_costs{0, 6, 24, 64, 64, 64, 24, 6};

Cost turn_cost(Heading from, Heading to) {
  return from == no_heading || to == no_heading ? 0 : turn_costs[(to - from) % 8];
}

}  // namespace

class PcbFabric::Graph {
 public:
  Graph(const PcbFabric& fabric, const PathRequest& request)
      : fabric_(fabric),
        view_(fabric.views_[request.net]),
        levels_(view_.levels.data()),
        room_(&fabric.room_[0]),
        ground_(fabric.terrain_.data()),
        pieces_(request.pieces),
        tolls_(request.tolls),
        job_(request.net),
        net_(view_.net),
        first_via_(fabric.levels_.first_via()),
        discount_(discount_for(view_, request.query)) {}

  static unsigned heading_bits() { return 0; }
  Position position(Node node) const { return fabric_.position(node); }
  bool is_target(Node node) const { return pieces_.is_target(node); }

  Cost estimate(const Position& at, Heading /*heading*/, const Span& aim) const {
    const Position gap = aim.gap_to({at, at});
    const Cost length =
        (std::max(gap.row, gap.col) * step_cost + std::min(gap.row, gap.col) * (diagonal_cost - step_cost)) >>
        discount_;
    return gap.layer > 0 && at.layer < first_via_ ? length + fabric_.via_cost_ : length;
  }

  template <typename Visit>
  void for_each_move(const Foothold& from, const Span& window, Visit visit) const {
    const auto& [node, at, heading, may_turn] = from;
    if (fabric_.is_stub(node)) return leave_stub(node, at, visit);
    const NetView::Level& level = levels_[at.layer];
    if (at.layer >= first_via_) {
      for (std::uint64_t links = level.links; links != 0; links &= links - 1) {
        const Position there{at.row, at.col, std::countr_zero(links)};
        const Node next = node - at.layer + there.layer;
        visit(next, there, no_heading, [&] { return entry_toll(next, there); });
      }
      return;
    }
    for (std::uint64_t links = level.links; links != 0; links &= links - 1) {
      const Position there{at.row, at.col, first_via_ + std::countr_zero(links)};
      const Node via = node - at.layer + there.layer;
      visit(via, there, no_heading, [&] {
        // A via that the wire already has costs nothing more.
        const bool is_there = pieces_.part_at[via] != 0 && !pieces_.is_terminal(via);
        return is_there ? entry_toll(via, there)
                        : entry_cost(levels_[there.layer], via, there, fabric_.via_cost_,
                                     fabric_.narrow_via_cost());
      });
    }
    const NodeAccess usual = room_[level.usual_map + node];
    if (usual.has_stubs) enter_stubs(node, at, heading, visit);
    const unsigned cut_edges = room_[level.narrow_map + node].cut_edges;
    const unsigned tight = usual.admits(net_) ? usual.cut_edges : 0xff;
    const unsigned ahead =
        heading == no_heading ? 0xff : std::rotl(std::uint8_t{0b11000111}, static_cast<int>(heading));
    for (unsigned open = ahead & ~cut_edges; open != 0; open &= open - 1) {
      const Heading onward = std::countr_zero(open);
      const Position there{at.row + steps[onward].rows, at.col + steps[onward].cols, at.layer};
      if (!window.covers(there)) continue;
      const Node next = node + fabric_.offsets_[onward];
      visit(
          next, there, onward, [&, turn = turn_cost(from.heading, onward) ]() __attribute__((always_inline)) {
            const Cost grain = fabric_.grain_toll(tolls_, there.layer, onward);
            const Cost narrow = narrow_factor * move_cost(onward) + turn + grain;
            return entry_cost(level, next, there,
                              (tight >> onward & 1) != 0 ? narrow : move_cost(onward) + turn + grain, narrow);
          });
    }
  }

  // For a node that is entered with no step.
  Cost entry_toll(Node node, const Position& at) const {
    return entry_cost(levels_[at.layer], node, at, 0, 0);
  }

 private:
  [[gnu::always_inline]] Cost entry_cost(const NetView::Level& level, Node node, const Position& at,
                                         Cost cost, Cost if_narrow) const {
    Slot slot = level.usual_map + node;
    if (!room_[slot].admits(net_)) {
      slot = level.narrow_map + node;
      if (!room_[slot].admits(net_)) return barred;
      cost = if_narrow;
    }
    if (level.is_escape) [[unlikely]] {
      if (!view_.may_escape_at(at)) return barred;
      cost *= escape_factor;
    }
    return ground_[node].cost(net_, cost) + tolls_.at(slot);
  }

  template <typename Visit>
  [[gnu::noinline]] void leave_stub(Node node, const Position& at, Visit visit) const {
    const StubMove& move = fabric_.stub_move(node);
    const Node next = fabric_.stub(node).node;
    visit(next, at, move.heading, [&] { return entry_toll(next, at); });
    for (Node across = move.first_across; across < move.end_across; ++across)
      visit(across, fabric_.position(across), no_heading,
            [&] { return fabric_.start_cost(job_, across, tolls_); });
  }

  template <typename Visit>
  [[gnu::noinline]] void enter_stubs(Node node, const Position& at, Heading heading, Visit visit) const {
    for (const Node next : fabric_.stubs_at_.at(node)) {
      const Stub& stub = fabric_.stub(next);
      const bool is_open =
          stub.gate == no_gate ? pieces_.is_target(next) : levels_[at.layer].may_use_gate(stub.profile);
      if (!is_open) continue;
      const Cost turn = turn_cost(heading, (fabric_.stub_move(next).heading + 4) % 8);
      visit(next, at, no_heading, [&] { return turn + fabric_.start_cost(job_, next, tolls_); });
    }
  }

  const PcbFabric& fabric_;
  const NetView& view_;
  const NetView::Level* levels_;
  const NodeAccess* room_;
  const TerrainCost* ground_;
  Pieces pieces_;
  Tolls tolls_;
  int job_;
  int net_;
  int first_via_;
  int discount_;
};

bool PcbFabric::find_path(const PathRequest& request, WeightedSearch& search) const {
  return search.run(Graph(*this, request), request.query);
}

Cost PcbFabric::entry_toll(int net, Node node, const Position& at, const Tolls& tolls) const {
  return Graph(*this, {.net = net, .tolls = tolls}).entry_toll(node, at);
}

Cost PcbFabric::stub_cost(const NetView& view, Node node) const {
  const Stub& way = stub(node);
  const Cost plain = stub_move(node).cost;
  const NetView::Level& level = view.levels[level_of(way.node)];
  if (way.gate == no_gate)
    return (way.is_narrow ? narrow_factor * plain : plain) * (level.is_escape ? escape_factor : 1);
  const Cost steps_long = plain / step_cost + 1;
  const Cost cost = terrain_.data()[way.node].cost(view.net, step_cost) * steps_long;
  return way.profile == level.gauges.usual.profile ? cost : narrow_factor * cost;
}

// What is paid once for the node, by whichever way it is reached.
Cost PcbFabric::node_cost(const NetView& view, Node node) const {
  if (is_stub(node)) return stub_cost(view, node);
  const int level = level_of(node);
  if (!levels_.is_via(level)) return 0;
  return terrain_.data()[node].cost(
      view.net, is_narrow(view, view.levels[level], node) ? narrow_via_cost() : via_cost_);
}

Cost PcbFabric::start_cost(int net, Node node, const Tolls& tolls) const {
  return node_cost(views_[net], node) + tolls.at(slot(net, node));
}

bool PcbFabric::is_narrow_step(const NetView& view, Node from, Node to, Heading heading) const {
  const NetView::Level& level = view.levels[level_of(from)];
  if (level.narrow_map == level.usual_map) return false;
  return is_narrow(view, level, from) || is_narrow(view, level, to) ||
         (room_[level.usual_map + from].cut_edges >> heading & 1) != 0;
}

Cost PcbFabric::cost(int net, std::span<const Branch> branches, const Pieces& /*pieces*/) const {
  const NetView& view = views_[net];
  Cost total = 0;
  std::vector<Node> ends;
  for (const Branch& branch : branches) {
    Heading last = no_heading;
    for (std::size_t index = 1; index < branch.size(); ++index) {
      const Node node = branch[index];
      const Heading heading = heading_between(branch[index - 1], node);
      if (heading != no_heading) {
        Cost cost =
            move_cost(heading) * (is_narrow_step(view, branch[index - 1], node, heading) ? narrow_factor : 1);
        cost =
            (cost + turn_cost(last, heading)) * (view.levels[level_of(node)].is_escape ? escape_factor : 1);
        total += terrain_.data()[node].cost(view.net, cost);
      } else if (index + 1 < branch.size()) {
        total += node_cost(view, node);
      }
      last = heading;
    }
    ends.insert(ends.end(), {branch.front(), branch.back()});
  }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  for (const Node end : ends) total += node_cost(view, end);
  return total;
}

}  // namespace wb
