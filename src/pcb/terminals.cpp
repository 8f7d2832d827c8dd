#include "pcb/terminals.hpp"

namespace wb {
namespace {

bool via_reaches(const Pcb& pcb, int net, int layer) {
  const int via = pcb.class_of(net).via;
  const auto takes_a_track = [&](const LayerShape& copper) {
    return copper.layer == layer && gap(Point{}, copper.shape) <= 0;
  };
  return via != no_via && std::ranges::any_of(pcb.via_types[via].shapes, takes_a_track);
}

struct TerminalMaker {
  const Pcb& pcb;
  const Lattice& lattice;
  const FreeRoom& room;
  const CopperIndex& obstacles;
  const OpenNet& open;
  int profile;
  std::vector<Stub>& stubs;

  bool is_free(Node node) const { return room[room.slot(profile, node)].admits(open.net); }

  bool takes_tracks(int layer) const {
    const int level = lattice.level_of(layer);
    return level >= 0 && (track_levels(pcb, lattice, open.net) >> level & 1) != 0;
  }

  void add_nodes_inside(const LayerShape& copper, double depth, Terminal& terminal) const {
    lattice.for_each_in(bounds(copper.shape), lattice.level_of(copper.layer), [&](const Position& at) {
      const Point point = lattice.point(at);
      if (is_free(lattice.node(at)) && depth_in(copper.shape, point) >= depth && outline_contains(pcb, point))
        terminal.push_back(lattice.node(at));
    });
  }

  void add_pad(const LayerShape& copper, Terminal& terminal) const {
    const auto width = static_cast<double>(pcb.class_of(open.net).width);
    const double half_pad = depth_in(copper.shape, middle_of(copper.shape));
    const std::size_t before = terminal.size();
    add_nodes_inside(copper, std::max<double>(safety_margin, std::min(width, half_pad) / 2), terminal);
    if (terminal.size() > before && half_pad >= width / 2 + static_cast<double>(lattice.pitch)) return;
    for (Stub& stub :
         stubs_for(pcb, lattice, obstacles, open.net, copper, [&](Node node) { return is_free(node); })) {
      terminal.push_back(static_cast<Node>(lattice.node_count() + stubs.size()));
      stubs.push_back(std::move(stub));
    }
  }

  // Only places near the pads that need the plane, or the terminal would be as large as the board.
  void add_plane_vias(const Zone& plane, const Island& own, Terminal& terminal) const {
    constexpr Nanometres farthest_via = 2'500'000;
    if (!via_reaches(pcb, open.net, plane.layer)) return;
    const Nanometres reach = farthest_via + via_radius(pcb, pcb.class_of(open.net).via);
    for (const Island& island : open.islands) {
      for (const Pad* pad : island.pads) {
        if (&island == &own || pad->shapes.empty()) continue;
        lattice.for_each_in(
            bounds(pad->shapes.front().shape).grown(reach), lattice.via_level(), [&](const Position& at) {
              const Point point = lattice.point(at);
              if (is_free(lattice.node(at)) && zone_contains(plane, point) && outline_contains(pcb, point))
                terminal.push_back(lattice.node(at));
            });
      }
    }
  }

  Terminal terminal_of(const Island& island) const {
    Terminal terminal;
    for (const Pad* pad : island.pads) {
      for (const LayerShape& copper : pad->shapes) {
        if (takes_tracks(copper.layer)) add_pad(copper, terminal);
      }
    }
    for (const LayerShape& copper : island.wiring) {
      if (takes_tracks(copper.layer)) add_nodes_inside(copper, safety_margin, terminal);
    }
    for (const Zone* plane : island.planes) add_plane_vias(*plane, island, terminal);
    std::ranges::sort(terminal);
    terminal.erase(std::unique(terminal.begin(), terminal.end()), terminal.end());
    return terminal;
  }
};

}  // namespace

Terminals find_terminals(const Pcb& pcb, const std::vector<OpenNet>& nets, const Lattice& lattice,
                         const Profiles& profiles, const FreeRoom& room, const CopperIndex& obstacles,
                         const Stop& stop) {
  Terminals found;
  for (const OpenNet& open : nets) {
    const TerminalMaker maker{pcb, lattice, room, obstacles, open, profiles.of_net(open.net), found.stubs};
    Job& job = found.jobs.emplace_back(Job{open.net, {}});
    for (const Island& island : open.islands)
      job.terminals.push_back(stop.requested() ? Terminal{} : maker.terminal_of(island));
  }
  return found;
}

std::uint64_t track_levels(const Pcb& pcb, const Lattice& lattice, int net) {
  std::uint64_t levels = 0;
  for (int level = 0; level < lattice.via_level(); ++level)
    levels |= (pcb.class_of(net).layers >> lattice.layers[level] & 1) << level;
  return levels;
}

std::uint64_t via_levels(const Pcb& pcb, const Lattice& lattice, int net) {
  std::uint64_t levels = 0;
  for (int level = 0; level < lattice.via_level(); ++level) {
    if (via_reaches(pcb, net, lattice.layers[level])) levels |= std::uint64_t{1} << level;
  }
  return levels & track_levels(pcb, lattice, net);
}

}  // namespace wb
