#include "pcb/pcb_fabric.hpp"

#include <bit>

namespace wb {
namespace {

constexpr Cost diagonal_cost = 23;  // step_cost times the root of 2.

// By eighths of a full turn. A track never turns by more than a right angle.
constexpr std::array<Cost, 8> turn_costs{0, 6, 24, barred, barred, barred, 24, 6};

Cost move_cost(Heading heading) { return heading % 2 == 0 ? step_cost : diagonal_cost; }

Cost turn_cost(Heading from, Heading to) {
  return from == no_heading || to == no_heading ? 0 : turn_costs[(to - from) % 8];
}

Heading nearest_heading(Point from, Point to) {
  const Nanometres x = to.x - from.x;
  const Nanometres y = to.y - from.y;
  const auto part = [](Nanometres along, Nanometres across) {
    return 5 * std::abs(along) < 2 * std::abs(across) ? 0 : along > 0 ? 1 : -1;
  };
  const auto is_it = [&](const Step& step) { return step.cols == part(x, y) && step.rows == part(y, x); };
  return static_cast<Heading>(std::ranges::find_if(steps, is_it) - steps.begin());
}

}  // namespace

// The moves of one search.
class PcbFabric::Graph {
 public:
  Graph(const PcbFabric& fabric, const PathRequest& request)
      : fabric_(fabric),
        pieces_(request.pieces),
        tolls_(request.tolls),
        net_(request.net),
        first_slot_(fabric.slot(net_, 0)),
        via_level_(fabric.lattice_.via_level()),
        via_levels_(via_levels(fabric.pcb_, fabric.lattice_, net_)),
        against_grain_(via_level_ > 1 ? tolls_.against_grain : 0) {}

  static unsigned heading_bits() { return 0; }
  Position position(Node node) const { return fabric_.position(node); }
  bool is_target(Node node) const { return pieces_.is_target(node); }

  Cost estimate(const Position& at, Heading /*heading*/, const Span& aim) const {
    const Position gap = aim.gap_to({at, at});
    const Cost length =
        std::max(gap.row, gap.col) * step_cost + std::min(gap.row, gap.col) * (diagonal_cost - step_cost);
    return gap.layer > 0 && at.layer != via_level_ ? length + fabric_.via_cost_ : length;
  }

  template <typename Visit>
  void for_each_move(const Foothold& from, const Span& window, Visit visit) const {
    const auto move = [&](Node next, const Position& there, Heading onward, Cost cost)
        __attribute__((always_inline)) {
      const Slot slot = first_slot_ + next;
      visit(next, there, onward,
            [&] { return fabric_.room_[slot].admits(net_) ? cost + tolls_.at(slot) : barred; });
    };
    const auto& [node, at, heading, may_turn] = from;
    if (fabric_.is_stub(node)) return move(fabric_.stub(node).node, at, fabric_.stub_move(node).heading, 0);
    if (at.layer == via_level_) {
      for (std::uint64_t levels = via_levels_; levels != 0; levels &= levels - 1) {
        const int level = std::countr_zero(levels);
        move(node - via_level_ + level, {at.row, at.col, level}, no_heading, 0);
      }
      return;
    }
    if ((via_levels_ >> at.layer & 1) != 0) {
      // A via that the wire already has costs nothing more.
      const Node via = node - at.layer + via_level_;
      const bool is_there = pieces_.part_at[via] != 0 && !pieces_.is_terminal(via);
      move(via, {at.row, at.col, via_level_}, no_heading, is_there ? 0 : fabric_.via_cost_);
    }
    const NodeAccess access = fabric_.room_[first_slot_ + node];
    if (access.has_stubs) enter_stubs(node, at, visit);
    const unsigned ahead =
        heading == no_heading ? 0xff : std::rotl(std::uint8_t{0b11000111}, static_cast<int>(heading));
    for (unsigned open = ahead & ~access.cut_edges; open != 0; open &= open - 1) {
      const Heading onward = std::countr_zero(open);
      const Position there{at.row + steps[onward].rows, at.col + steps[onward].cols, at.layer};
      if (!window.covers(there)) continue;
      const Cost grain = onward % 2 == 1 ? against_grain_ / 2 : (onward / 2 + at.layer) % 2 * against_grain_;
      move(node + fabric_.offsets_[onward], there, onward,
           move_cost(onward) + turn_cost(heading, onward) + grain);
    }
  }

 private:
  template <typename Visit>
  [[gnu::noinline]] void enter_stubs(Node node, const Position& at, Visit visit) const {
    for (const Node stub : fabric_.stubs_at_.at(node)) {
      if (pieces_.is_target(stub))
        visit(stub, at, no_heading, [&] { return fabric_.start_cost(net_, stub, tolls_); });
    }
  }

  const PcbFabric& fabric_;
  Pieces pieces_;
  Tolls tolls_;
  int net_;
  Slot first_slot_;
  int via_level_;
  std::uint64_t via_levels_;
  Cost against_grain_;
};

PcbSurvey::PcbSurvey(const Pcb& board)
    : pcb(board),
      profiles(board),
      obstacles(fixed_obstacles(board)),
      rules(board),
      index(rules, board_items(board)) {
  for (const int net : nets_to_route(board)) nets.push_back({net, islands_of(board, net)});
}

PcbFabric::PcbFabric(const PcbSurvey& survey, Lattice lattice, const Stop& stop)
    : pcb_(survey.pcb),
      profiles_(survey.profiles),
      lattice_(std::move(lattice)),
      lattice_nodes_(lattice_.node_count()),
      via_cost_(cost_of_length(static_cast<double>(pcb_.steering.via_cost))),
      room_(lattice_, profiles_, survey.obstacles, stop),
      terminals_(find_terminals(pcb_, survey.nets, lattice_, profiles_, room_, survey.index, stop)),
      stub_claims_(pcb_, lattice_, profiles_, room_, terminals_.stubs, stop) {
  std::ranges::transform(steps, offsets_.begin(), [&](Step step) { return lattice_.offset(step); });
  for (int profile = 0; profile < profiles_.count(); ++profile)
    halos_.emplace_back(lattice_, profiles_, profile);
  for (const auto& [net, node, points] : terminals_.stubs) {
    double length = 0;
    for (std::size_t index = 1; index < points.size(); ++index)
      length += distance(points[index - 1], points[index]);
    stubs_at_[node].push_back(static_cast<Node>(lattice_nodes_ + stub_moves_.size()));
    stub_moves_.push_back({cost_of_length(length), nearest_heading(points[0], points[1])});
    room_[slot(net, node)].has_stubs = 1;
  }
}

Fabric::Size PcbFabric::size() const {
  const std::size_t nodes = lattice_nodes_ + terminals_.stubs.size();
  return {{{0, 0, 0}, {lattice_.rows - 1, lattice_.cols - 1, lattice_.via_level()}},
          nodes,
          nodes,
          room_.slot_count() + terminals_.stubs.size()};
}

bool PcbFabric::find_path(const PathRequest& request, WeightedSearch& search) const {
  return search.run(Graph(*this, request), request.query);
}

Cost PcbFabric::cost_of_length(double nanometres) const {
  return std::llround(nanometres * step_cost / static_cast<double>(lattice_.pitch));
}

Heading PcbFabric::heading_between(Node from, Node to) const {
  if (is_stub(from) || is_stub(to)) return no_heading;
  const auto* const found = std::ranges::find(offsets_, static_cast<int>(to - from));
  return found == offsets_.end() ? no_heading : static_cast<Heading>(found - offsets_.begin());
}

Cost PcbFabric::cost(int /*net*/, std::span<const Branch> branches, const Pieces& /*pieces*/) const {
  Cost total = 0;
  std::vector<Node> ends;
  for (const Branch& branch : branches) {
    Heading last = no_heading;
    for (std::size_t index = 1; index < branch.size(); ++index) {
      const Heading heading = heading_between(branch[index - 1], branch[index]);
      // Two branches that were joined end to end may meet at a sharper angle than any search makes.
      if (heading != no_heading)
        total += move_cost(heading) + std::min(turn_cost(last, heading), 4 * step_cost);
      if (heading == no_heading && index + 1 < branch.size()) total += node_cost(branch[index]);
      last = heading;
    }
    ends.insert(ends.end(), {branch.front(), branch.back()});
  }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  for (const Node end : ends) total += node_cost(end);
  return total;
}

void PcbFabric::add_claims(int net, std::span<const Node> stretch, std::vector<Slot>& claims) const {
  const Halo& halo = halos_[profiles_.of_net(net)];
  for (std::size_t index = 0; index < stretch.size(); ++index) {
    const Node node = stretch[index];
    const std::span<const Slot> with_stubs = stub_claims_.of(slot(net, node));
    claims.insert(claims.end(), with_stubs.begin(), with_stubs.end());
    if (is_via(node)) {
      halo.add_via(node, claims);
    } else if (!is_stub(node)) {
      const Heading heading = index == 0 ? no_heading : heading_between(stretch[index - 1], node);
      halo.add_track(node, static_cast<int>(node % lattice_.levels()), heading, claims);
    }
  }
}

void PcbFabric::add_copper(int net, const Branch& branch, Copper& copper) const {
  const NetClass& rules = pcb_.class_of(net);
  Track track{.width = rules.width};
  const auto end_track = [&] {
    track.points.erase(std::unique(track.points.begin(), track.points.end()), track.points.end());
    if (track.points.size() >= 2) copper.tracks.push_back(track);
    track.points.clear();
  };
  for (const Node node : branch) {
    const Position at = position(node);
    if (is_via(node)) {
      end_track();
      const Point point = lattice_.point(at);
      if (std::ranges::count(copper.vias, point, &Via::at) == 0) copper.vias.push_back({point, rules.via});
      continue;
    }
    track.layer = lattice_.layers[at.layer];
    if (!is_stub(node)) {
      track.points.push_back(lattice_.point(at));
    } else if (node == branch.front()) {
      track.points = stub(node).points;
    } else {
      track.points.insert(track.points.end(), stub(node).points.rbegin(), stub(node).points.rend());
    }
  }
  end_track();
}

}  // namespace wb
