#include "check/copper_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "check/copper_joins.hpp"
#include "check/copper_rules.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

constexpr std::size_t most_input_violations = 100;
constexpr Nanometres micrometre = 1000;

// Points where exactly two segments of a layer end, and do not run straight on.
std::int64_t count_bends(const Copper& copper) {
  std::map<std::pair<int, Point>, std::vector<Point>> neighbours;
  for (const Track& track : copper.tracks) {
    for (std::size_t i = 1; i < track.points.size(); ++i) {
      neighbours[{track.layer, track.points[i]}].push_back(track.points[i - 1]);
      neighbours[{track.layer, track.points[i - 1]}].push_back(track.points[i]);
    }
  }
  return std::count_if(neighbours.begin(), neighbours.end(), [](const auto& joint) {
    const Point at = joint.first.second;
    const std::vector<Point>& ends = joint.second;
    const auto product = [](Nanometres a, Nanometres b) {
      return static_cast<double>(a) * static_cast<double>(b);
    };
    return ends.size() == 2 &&
           product(ends[0].x - at.x, ends[1].y - at.y) != product(ends[0].y - at.y, ends[1].x - at.x);
  });
}

Figures count_figures(const Pcb& pcb, const PcbNet& net, const Copper& added, std::size_t open) {
  Nanometres length = 0;
  for (const Track& track : added.tracks) {
    for (std::size_t i = 1; i < track.points.size(); ++i) {
      const auto dx = static_cast<double>(track.points[i].x - track.points[i - 1].x);
      const auto dy = static_cast<double>(track.points[i].y - track.points[i - 1].y);
      length += std::llround(std::sqrt(dx * dx + dy * dy));
    }
  }
  Figures figures{(length + micrometre / 2) / micrometre, std::ssize(added.vias), count_bends(added)};
  figures.cost = figures.length + figures.vias * (pcb.steering.via_cost / micrometre);
  figures.connections = std::ssize(net.pads) - 1;
  figures.connected = figures.connections - static_cast<std::int64_t>(open);
  return figures;
}

std::string describe_gap(const Pcb& pcb, const PcbNet& net, const OpenConnection& open) {
  return fmt::format("pads {} and {} are not joined", printable(pcb.pads[net.pads[open.from]].name),
                     printable(pcb.pads[net.pads[open.to]].name));
}

Copper rounded(Copper copper, const Resolution& resolution) {
  for (Track& track : copper.tracks) {
    track.width = resolution.rounded(track.width);
    for (Point& point : track.points) point = resolution.rounded(point);
    track.points.erase(std::unique(track.points.begin(), track.points.end()), track.points.end());
  }
  std::erase_if(copper.tracks, [](const Track& track) { return track.points.size() < 2; });
  for (Via& via : copper.vias) via.at = resolution.rounded(via.at);
  return copper;
}

// A net's copper that passed, and the first fault of what did not.
struct Sifted {
  Copper copper;
  std::optional<std::string> fault;
};

// Of two new wires that are too close, the later net's goes.
std::vector<Sifted> sift(const Pcb& pcb, const std::vector<Copper>& added) {
  std::vector<Sifted> nets(added.size());
  CopperRules rules(pcb, added);
  for (int index = 0; index < std::ssize(rules.items()); ++index) {
    const CopperRules::Item& item = rules.items()[index];
    if (!item.is_new) continue;
    Sifted& net = nets[item.net];
    if (std::optional<std::string> fault = rules.fault_of(index)) {
      rules.remove(index);
      if (!net.fault) net.fault = std::move(fault);
    } else if (item.kind == CopperRules::Kind::track) {
      net.copper.tracks.push_back(added[item.net].tracks[item.index]);
    } else {
      net.copper.vias.push_back(added[item.net].vias[item.index]);
    }
  }
  return nets;
}

void certify_net(const Pcb& pcb, int net, Sifted sifted, NetResult& result) {
  const CopperJoins joins(pcb, net, sifted.copper);
  std::vector<OpenConnection> open = joins.open_connections();
  result.copper = sifted.fault ? joins.needed_copper() : std::move(sifted.copper);
  result.figures = count_figures(pcb, pcb.nets[net], result.copper, open.size());
  if (open.empty()) {
    result.status = Status::routed;
    result.reason = Reason::none;
    result.diagnosis = {};
    return;
  }
  if (result.status == Status::routed || result.reason == Reason::none) {
    result.status = Status::unrouted;
    result.reason = Reason::design_rule;
  }
  std::string& message = result.diagnosis.message;
  if (message.empty()) message = describe_gap(pcb, pcb.nets[net], open.front());
  if (sifted.fault) message += "; a wire was left out because " + *sifted.fault;
  result.diagnosis.open = std::move(open);
}

std::vector<std::tuple<int, Nanometres, Point, Point>> sorted_parts(const Copper& copper) {
  std::vector<std::tuple<int, Nanometres, Point, Point>> parts;
  for (const Track& track : copper.tracks) {
    for (std::size_t i = 1; i < track.points.size(); ++i) {
      const auto [low, high] = std::minmax(track.points[i - 1], track.points[i]);
      parts.emplace_back(track.layer, track.width, low, high);
    }
  }
  for (const Via& via : copper.vias) parts.emplace_back(every_layer, via.type, via.at, via.at);
  std::sort(parts.begin(), parts.end());
  return parts;
}

std::vector<std::string> untrue_claims(const Pcb& pcb, int net, const NetResult& stored,
                                       const Copper& added) {
  std::vector<std::string> claims;
  const std::vector<OpenConnection> open = CopperJoins(pcb, net, added).open_connections();
  if (stored.status == Status::routed && !open.empty()) {
    claims.push_back("the status is routed, but " + describe_gap(pcb, pcb.nets[net], open.front()));
  } else if (stored.status != Status::routed && open.empty()) {
    claims.push_back(fmt::format("the status is {}, but all pads are joined", name_of(stored.status)));
  }

  const Figures counted = count_figures(pcb, pcb.nets[net], added, open.size());
  const auto compare = [&](std::string_view name, std::int64_t Figures::*figure, BoardKind written_as) {
    if (stored.figures.*figure == counted.*figure) return;
    claims.push_back(fmt::format("{} is {}, but the session file gives {}", name,
                                 amount_text(stored.figures.*figure, written_as),
                                 amount_text(counted.*figure, written_as)));
  };
  compare("length", &Figures::length, BoardKind::pcb);
  compare("vias", &Figures::vias, BoardKind::grid);
  compare("bends", &Figures::bends, BoardKind::grid);
  compare("cost", &Figures::cost, BoardKind::pcb);
  compare("connections", &Figures::connections, BoardKind::grid);
  compare("connected", &Figures::connected, BoardKind::grid);

  // A result may leave its copper out.
  const auto stored_parts = sorted_parts(stored.copper);
  if (!stored_parts.empty() && stored_parts != sorted_parts(added)) {
    claims.emplace_back("the result's tracks and vias are not those of the session file");
  }
  return claims;
}

std::vector<Fault> check_claims(const Pcb& pcb, const Routing& stored, const Session& session) {
  const std::vector<int> nets = nets_to_route(pcb);
  if (stored.nets.size() != nets.size()) {
    return {{std::nullopt,
             fmt::format("the result has {} nets, but the board has {}", stored.nets.size(), nets.size())}};
  }
  std::vector<Fault> faults;
  for (std::size_t i = 0; i < nets.size(); ++i) {
    const NetResult& result = stored.nets[i];
    const std::string& name = pcb.nets[nets[i]].name;
    if (result.name != name) {
      faults.push_back({result.name, fmt::format("the board's net in this place is '{}'", printable(name))});
      continue;
    }
    for (std::string& claim : untrue_claims(pcb, nets[i], result, session.added[nets[i]])) {
      faults.push_back({name, std::move(claim)});
    }
  }
  return faults;
}

}  // namespace

void certify_routing(const Pcb& pcb, Routing& routing) {
  const std::vector<int> nets = nets_to_route(pcb);
  std::vector<Copper> added(pcb.nets.size());
  for (std::size_t i = 0; i < nets.size(); ++i) {
    added[nets[i]] = rounded(std::move(routing.nets.at(i).copper), pcb.resolution);
  }
  std::vector<Sifted> sifted = sift(pcb, added);
  for (std::size_t i = 0; i < nets.size(); ++i)
    certify_net(pcb, nets[i], std::move(sifted[nets[i]]), routing.nets[i]);
}

std::vector<std::string> input_violations(const Pcb& pcb) {
  const std::vector<Copper> nothing_added;
  const CopperRules rules(pcb, nothing_added);
  std::vector<std::string> violations;
  for (int item = 0; item < std::ssize(rules.items()); ++item) {
    std::optional<std::string> fault = rules.fault_of(item);
    if (!fault) continue;
    if (violations.size() == most_input_violations) {
      violations.emplace_back("further violations are left out");
      break;
    }
    violations.push_back(std::move(*fault));
  }
  return violations;
}

std::vector<Fault> check_copper(const Pcb& pcb, const Routing& stored, const Session& session) {
  std::vector<Fault> faults;
  for (const int net : session.altered) {
    if (net == no_net) {
      faults.push_back({std::nullopt, "the session file's wiring with no net is not the board's"});
    } else {
      faults.push_back({pcb.nets[net].name, "the session file lacks wiring that the board had"});
    }
  }
  const CopperRules rules(pcb, session.added);
  for (int index = 0; index < std::ssize(rules.items()); ++index) {
    const CopperRules::Item& item = rules.items()[index];
    if (!item.is_new) continue;
    const PcbNet& net = pcb.nets[item.net];
    if (std::optional<std::string> fault = rules.fault_of(index))
      faults.push_back({net.name, std::move(*fault)});
    if (net.pads.size() < 2 && item.index == 0)
      faults.push_back({net.name, "it has new copper but nothing to join"});
  }
  for (Fault& fault : check_claims(pcb, stored, session)) faults.push_back(std::move(fault));
  return faults;
}

}  // namespace wb
