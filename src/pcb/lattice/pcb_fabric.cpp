#include "pcb/lattice/pcb_fabric.hpp"

#include "pcb/lattice/gates.hpp"

namespace wb {
namespace {

Heading nearest_heading(Point from, Point to) {
  return static_cast<Heading>(std::llround(Direction::between(from, to).degrees() / 45) + 8) % 8;
}

// Gathers steps into tracks, with a new one wherever the width or the layer changes.
class TrackWriter {
 public:
  explicit TrackWriter(Copper& copper) : tracks_(copper.tracks), first_(tracks_.size()) {}

  void add(int layer, Nanometres width, Point from, Point to) {
    if (from == to) return;
    const bool runs_on = tracks_.size() > first_ && tracks_.back().layer == layer &&
                         tracks_.back().width == width && tracks_.back().points.back() == from;
    if (!runs_on) tracks_.push_back({layer, width, {from}});
    std::vector<Point>& points = tracks_.back().points;
    const bool is_straight_on = runs_on && side(points[points.size() - 2], from, to) == 0 &&
                                Direction::between(points[points.size() - 2], from).ahead(from, to) > 0;
    if (is_straight_on) points.pop_back();
    points.push_back(to);
  }

 private:
  std::vector<Track>& tracks_;
  std::size_t first_;
};

}  // namespace

PcbFabric::PcbFabric(const CopperIndex& obstacles, const std::vector<Item>& passable,
                     const std::vector<OpenNet>& nets, const PassPlan& plan, const Stop& stop)
    : pcb_(obstacles.pcb()),
      levels_(levels_for(pcb_, plan.has_every_via)),
      profiles_(obstacles.rules(), levels_, nets, plan),
      lattice_(levels_, plan.area, plan.pitch, profiles_.longest_reach()),
      lattice_nodes_(lattice_.node_count()),
      via_cost_(std::max(step_cost, cost_of_length(static_cast<double>(pcb_.steering.via_cost)))),
      room_(lattice_, profiles_, obstacles, stop),
      terrain_(lattice_, profiles_, obstacles, passable, plan, stop),
      terminals_(terminals_and_gates(obstacles, nets, stop)),
      stub_claims_(obstacles.rules(), lattice_, profiles_, room_, terminals_.stubs, stop),
      halos_(levels_.count()) {
  std::ranges::transform(steps, offsets_.begin(), [&](Step step) { return lattice_.offset(step); });
  for (int level = 0; level < levels_.count(); ++level) {
    for (int profile = 0; profile < profiles_.count(level); ++profile)
      halos_[level].emplace_back(lattice_, profiles_, level, profile);
  }
  for (int job = 0; job < std::ssize(nets); ++job)
    views_.emplace_back(pcb_, lattice_, profiles_, room_, job, nets[job].net);
  link_stubs();
}

Terminals PcbFabric::terminals_and_gates(const CopperIndex& obstacles, const std::vector<OpenNet>& nets,
                                         const Stop& stop) const {
  Terminals terminals = find_terminals(nets, lattice_, profiles_, room_, obstacles, stop);
  add_gates(lattice_, profiles_, room_, obstacles, stop, terminals.stubs);
  return terminals;
}

void PcbFabric::link_stubs() {
  stubs_by_tile_.resize(tile_of({lattice_.rows - 1, lattice_.cols - 1}) + 1);
  std::unordered_map<int, std::pair<Node, Node>>
      sides;  // Of gates: their stubs, from the first to past the last.
  for (const Stub& way : terminals_.stubs) {
    const auto node = static_cast<Node>(lattice_nodes_ + stub_moves_.size());
    const std::vector<Point>& points = way.track.points;
    stubs_at_[way.node].push_back(node);
    stubs_by_tile_[tile_of(position(node))].push_back(node);
    stub_moves_.push_back(
        {cost_of_length(length_of(way.track)), nearest_heading(points[points.size() - 2], points.back())});
    for (int profile = 0; profile < profiles_.most(); ++profile)
      room_[room_.slot(profile, way.node)].has_stubs = 1;
    if (way.gate != no_gate) sides.try_emplace(way.gate, node, node).first->second.second = node + 1;
  }
  for (std::size_t index = 0; index < stub_moves_.size(); ++index) {
    const int gate = terminals_.stubs[index].gate;
    if (gate != no_gate)
      std::tie(stub_moves_[index].first_across, stub_moves_[index].end_across) = sides.at(gate ^ 1);
  }
}

Fabric::Size PcbFabric::size() const {
  const std::size_t nodes = lattice_nodes_ + terminals_.stubs.size();
  return {{{0, 0, 0}, {lattice_.rows - 1, lattice_.cols - 1, levels_.count() - 1}},
          nodes,
          nodes,
          room_.slot_count() + terminals_.stubs.size()};
}

Cost PcbFabric::cost_of_length(double nanometres) const {
  return std::llround(nanometres * step_cost / static_cast<double>(lattice_.pitch));
}

Heading PcbFabric::heading_between(Node from, Node to) const {
  if (is_stub(from) || is_stub(to)) return no_heading;
  const auto* const found = std::ranges::find(offsets_, static_cast<int>(to - from));
  return found == offsets_.end() ? no_heading : static_cast<Heading>(found - offsets_.begin());
}

void PcbFabric::add_claims(int net, std::span<const Node> stretch, std::vector<Slot>& claims) const {
  const NetView& view = views_[net];
  const Halo* last_halo = nullptr;
  for (std::size_t index = 0; index < stretch.size(); ++index) {
    const Node node = stretch[index];
    const std::span<const Slot> with_stubs = stub_claims_.of(slot(net, node));
    claims.insert(claims.end(), with_stubs.begin(), with_stubs.end());
    const Halo* halo = nullptr;
    if (!is_stub(node)) {
      const NetView::Level& level = view.levels[level_of(node)];
      halo = &halos_[level_of(node)]
                    [(is_narrow(view, level, node) ? level.gauges.narrow : level.gauges.usual).profile];
      halo->add(node, halo == last_halo ? heading_between(stretch[index - 1], node) : no_heading, claims);
    }
    last_halo = halo;
  }
}

void PcbFabric::add_copper(int net, const Branch& branch, Copper& copper) const {
  const NetView& view = views_[net];
  TrackWriter writer(copper);
  const auto add_stub = [&](const Stub& way, bool outward) {
    const Gauges& gauges = view.levels[level_of(way.node)].gauges;
    const Gauge& through_gate = way.profile == gauges.usual.profile ? gauges.usual : gauges.narrow;
    std::vector<Point> points = way.track.points;
    if (!outward) std::ranges::reverse(points);
    for (std::size_t end = 1; end < points.size(); ++end)
      writer.add(way.track.layer, way.gate == no_gate ? way.track.width : through_gate.width, points[end - 1],
                 points[end]);
  };
  for (std::size_t index = 0; index < branch.size(); ++index) {
    const Node node = branch[index];
    const Node last = branch[index == 0 ? 0 : index - 1];
    if (is_stub(node) != is_stub(last)) add_stub(stub(is_stub(node) ? node : last), is_stub(last));
    if (is_stub(node)) continue;
    const Position at = position(node);
    const NetView::Level& level = view.levels[at.layer];
    if (levels_.is_via(at.layer)) {
      const Via via{lattice_.point(at),
                    (is_narrow(view, level, node) ? level.gauges.narrow : level.gauges.usual).via_type};
      const auto is_same = [&](const Via& other) { return other.at == via.at && other.type == via.type; };
      if (std::ranges::none_of(copper.vias, is_same)) copper.vias.push_back(via);
    } else if (const Heading heading = heading_between(last, node); heading != no_heading) {
      const Gauge& gauge =
          is_narrow_step(view, last, node, heading) ? level.gauges.narrow : level.gauges.usual;
      writer.add(levels_.layers[at.layer], gauge.width, lattice_.point(position(last)), lattice_.point(at));
    }
  }
}

}  // namespace wb
