#include "pcb/pairs/lay_pair.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <tuple>

#include "pcb/finish/looks.hpp"
#include "pcb/pairs/pair_search.hpp"
#include "pcb/pitches.hpp"

namespace wb {
namespace {

// A jog after the point `at` is spared by moving the whole stretch behind it into line.
std::optional<std::vector<Point>> without_jog(std::vector<Point> centre, std::ptrdiff_t at,
                                              Nanometres pitch) {
  const auto line = centre.begin() + at;
  const Bearing first = nearest_bearing(line[0], line[1]);
  const Bearing later = nearest_bearing(line[3], line[4]);
  if (distance(line[1], line[2]) > static_cast<double>(6 * pitch) ||
      nearest_bearing(line[2], line[3]) != first)
    return std::nullopt;
  const Nanometres aside = steps_aside(line[0], first, line[3]);
  const Point corner = stepped(line[3], later, ((later - first) & 7) == 1 ? -aside : aside);
  if (direction_of(later).ahead(corner, line[4]) <= 0 || direction_of(first).ahead(line[0], corner) <= 0)
    return std::nullopt;
  line[1] = corner;
  centre.erase(line + 2, line + 4);
  return centre;
}

PairRun without_jogs(const PairLattice& lattice, PairRun run) {
  const auto fits = [&](const Leg& leg, const std::vector<Point>& centre, int side) {
    const auto first = lattice.lanes().along(centre, side);
    const auto second = lattice.lanes().along(centre, -side);
    const Nanometres width = lattice.pair().width;
    return first && second &&
           has_room(lattice.board(), lattice.pair(),
                    {Copper{{{leg.layer, width, *first}}}, Copper{{{leg.layer, width, *second}}}});
  };
  for (Leg& leg : run.legs) {
    for (const int side : {leg.side, -leg.side}) {
      for (std::ptrdiff_t at = 0; at + 4 < std::ssize(leg.centre);) {
        std::optional<std::vector<Point>> straighter = without_jog(leg.centre, at, lattice.pitch());
        if (straighter && fits(leg, *straighter, side)) {
          leg.centre = std::move(*straighter);
        } else {
          ++at;
        }
      }
      std::ranges::reverse(leg.centre);
    }
  }
  return run;
}

std::optional<PairCopper> copper_of_run(const PairLattice& lattice, const PairRun& run) {
  const DiffPair& pair = lattice.pair();
  PairCopper copper;
  for (const int net : {0, 1}) {
    std::vector<Point> points = run.from.fans[net];
    const auto extend = [&](const auto& more) { points.insert(points.end(), more.begin(), more.end()); };
    for (const Leg& leg : run.legs) {
      const auto lane = lattice.lanes().along(leg.centre, net == 0 ? leg.side : -leg.side);
      if (!lane) return std::nullopt;
      extend(*lane);
      extend(leg.change != nullptr ? moved({leg.change->before[net]}, leg.centre.back()).points
                                   : std::vector(run.to.fans[net].rbegin(), run.to.fans[net].rend()));
      copper[net].tracks.push_back({leg.layer, pair.width, straightened(points)});
      if (leg.change == nullptr) break;
      copper[net].vias.push_back({points.back(), leg.change->via_type});
      points = moved({leg.change->after[net]}, leg.centre.back()).points;
    }
  }
  return copper;
}

class PairLayer {
 public:
  PairLayer(Wiring& wiring, const DiffPair& pair, const RouteOptions& options)
      : wiring_(wiring), pcb_(wiring.pcb()), pair_(pair), options_(options), joined_(pair.stations.size()) {}

  // Along a least spanning tree of the stations, with direct links first.
  LaidRuns lay() {
    const PairCopper before{wiring_.of(pair_.nets[0]), wiring_.of(pair_.nets[1])};
    const std::vector<Station>& stations = pair_.stations;
    std::vector<std::tuple<double, int, int>> links;
    for (int first = 0; first < std::ssize(stations); ++first) {
      for (int second = 0; second < first; ++second)
        links.emplace_back(distance(stations[first].middle, stations[second].middle), first, second);
    }
    std::ranges::sort(links);
    note_what_is_joined();
    LaidRuns runs;
    std::vector<std::array<std::vector<int>, 2>> short_runs;
    for (const auto& [length, first, second] : links) {
      if (joined_.find(first) == joined_.find(second) || options_.stop.requested()) continue;
      if (has_room_to_couple(stations[first], stations[second])) {
        ++(lay_run(stations_at(first), stations_at(second)) ? runs.laid : runs.failed);
      } else if (!link_directly(stations[first], stations[second])) {
        short_runs.push_back({stations_at(first), stations_at(second)});
      }
      joined_.join(first, second);
    }
    // These come last, since they matter least and would take the long runs' ways out of the pads.
    for (const auto& [from, to] : short_runs)
      runs.laid += !options_.stop.requested() && lay_run(from, to) ? 1 : 0;
    if (runs.laid == 0) {
      runs.failed = std::max(runs.failed, 1);
      for (const int net : {0, 1}) wiring_.set(pair_.nets[net], before[net]);
    }
    return runs;
  }

 private:
  void note_what_is_joined() {
    for (const int net : {0, 1}) {
      const std::vector<int>& pads = pcb_.nets[pair_.nets[net]].pads;
      DisjointSets groups = Joins(pcb_, pair_.nets[net], wiring_.of(pair_.nets[net]), {}).groups();
      std::map<int, int> station_in;
      for (int station = 0; station < std::ssize(pair_.stations); ++station) {
        const auto pad = std::ranges::find(pads, pair_.stations[station].pads[net]) - pads.begin();
        joined_.join(station,
                     station_in.try_emplace(groups.find(static_cast<int>(pad)), station).first->second);
      }
    }
  }

  // It, and then those beside it that are joined to it.
  std::vector<int> stations_at(int station) {
    std::vector<int> near{station};
    for (int other = 0; other < std::ssize(pair_.stations); ++other) {
      if (other != station && joined_.find(other) == joined_.find(station) &&
          !has_room_to_couple(pair_.stations[station], pair_.stations[other]))
        near.push_back(other);
    }
    return near;
  }

  // Returns where it breaks a rule, if it does and is therefore not added.
  std::optional<Point> try_to_add(const PairCopper& more) {
    wiring_.begin_trial();
    PairCopper all;
    for (const int net : {0, 1}) {
      all[net] = wiring_.of(pair_.nets[net]);
      append(all[net], locked(more[net]));
      wiring_.set(pair_.nets[net], all[net]);
    }
    const std::optional<Point> fault = fault_in(wiring_.index(), pair_, all);
    fault ? wiring_.roll_back() : wiring_.commit();
    return fault;
  }

  bool link_directly(const Station& from, const Station& to) {
    const NetClass& rules = pcb_.class_of(pair_.nets[0]);
    const LayerSet layers = from.layers & to.layers & rules.layers & rules.asked_layers;
    if (layers == 0 || !pcb_.layers[std::countr_zero(layers)].carries_wires) return false;
    const int layer = std::countr_zero(layers);
    for (const int ways : {0, 3, 1, 2}) {
      PairCopper copper;
      for (const int net : {0, 1}) {
        const Point start = pcb_.pads[from.pads[net]].centre;
        const Point end = pcb_.pads[to.pads[net]].centre;
        if (start == end || pad_at(wiring_.index(), pair_.nets[net], layer, start).pad == nullptr ||
            pad_at(wiring_.index(), pair_.nets[net], layer, end).pad == nullptr)
          return false;
        copper[net].tracks = {{layer, pair_.width, straightened(doglegs(start, end)[ways >> net & 1])}};
      }
      if (has_room(wiring_.index(), pair_, copper) && !try_to_add(copper)) return true;
    }
    return false;
  }

  PairSearchLimits limits_for(double length) const {
    constexpr double scarce_via = 100e6;
    constexpr double least_via = 1e6;
    const Item track = segment_item(pair_.nets[0], 0, pair_.width, {}, {});
    const bool counts_vias = ruling_on(pcb_, Constrained::via_count, track).rule != nullptr;
    const double via =
        counts_vias ? scarce_via : std::max(least_via, static_cast<double>(pcb_.steering.via_cost));
    // What nobody asked for is not worth a long detour.
    if (!pair_.is_demanded) return {via, 4 * length + 3 * via + 30e6, options_.work(1e6)};
    return {via, 1e12, options_.work(8e6)};
  }

  std::vector<Port> ports_at(PairLattice& lattice, const std::vector<int>& stations) const {
    std::vector<Port> ports;
    for (const int station : stations)
      std::ranges::move(ports_of(lattice, pair_.stations[station]), std::back_inserter(ports));
    return ports;
  }

  bool lay_run(const std::vector<int>& from, const std::vector<int>& to) {
    constexpr Nanometres margin = 6'000'000;
    const Point start = pair_.stations[from[0]].middle;
    const Point end = pair_.stations[to[0]].middle;
    const Box ends = box_around(start, end);
    const Box board = board_bounds(pcb_).with(ends);
    const Box near = ends.grown(margin + std::llround(distance(start, end) / 8)).within(board);
    return lay_within(near, from, to) ||
           (pair_.is_demanded && !near.encloses(board) && lay_within(board, from, to));
  }

  bool lay_within(const Box& area, const std::vector<int>& from, const std::vector<int>& to) {
    const Point start = pair_.stations[from[0]].middle;
    PairLattice lattice(wiring_.index(), pair_, area, start);
    if (!options_.may_take(PairSearch::memory(lattice))) return false;
    PairSearch search(lattice, ports_at(lattice, from), ports_at(lattice, to),
                      limits_for(distance(start, pair_.stations[to[0]].middle)), options_.stop);
    for (int tries = options_.tries(pair_.is_demanded ? 60 : 15); tries > 0; --tries) {
      const std::optional<PairRun> run = search.find();
      if (!run) break;
      std::optional<Point> fault = start;
      for (const PairRun& drawn : {without_jogs(lattice, *run), *run}) {
        if (const std::optional<PairCopper> copper = copper_of_run(lattice, drawn))
          fault = try_to_add(*copper);
        if (!fault) return true;
      }
      search.avoid(*run, *fault);
    }
    return false;
  }

  Wiring& wiring_;
  const Pcb& pcb_;
  const DiffPair& pair_;
  const RouteOptions& options_;
  DisjointSets joined_;  // Of stations.
};

}  // namespace

LaidRuns lay_pair(Wiring& wiring, const DiffPair& pair, const RouteOptions& options) {
  const LaidRuns runs = PairLayer(wiring, pair, options).lay();
  options.may_take(0);
  return runs;
}

Copper locked(Copper copper, bool is_locked) {
  for (Track& track : copper.tracks) track.is_locked = is_locked;
  for (Via& via : copper.vias) via.is_locked = is_locked;
  return copper;
}

}  // namespace wb
