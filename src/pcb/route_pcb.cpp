#include "pcb/route_pcb.hpp"

#include <fmt/core.h>

#include "model/text.hpp"
#include "pcb/finish.hpp"
#include "pcb/pcb_fabric.hpp"
#include "route/netlist_router.hpp"
#include "route/obstruction.hpp"

namespace wb {
namespace {

// The outcome on one lattice.
struct Attempt {
  Routing routing;
  std::int64_t open = 0;
};

// Tolls are for each node, so on any lattice they weigh the same against a length of track.
NetlistParams netlist_params(const PcbFabric& fabric, const Netlist& netlist) {
  const auto nodes = static_cast<double>(netlist.node_count());
  const auto steps_in = [&](double millimetres) {
    return static_cast<int>(fabric.cost_of_length(millimetres * 1e6) / step_cost) + 2;
  };
  constexpr Cost crossing = 6 * step_cost;
  NetlistParams params;
  params.negotiation = {.first_toll = step_cost / 2,
                        .last_toll = 20 * step_cost,
                        .against_grain = 6,
                        .margin = steps_in(4),
                        .overestimate = 4,
                        .patience = 60};
  params.closing = {.margin = steps_in(6), .overestimate = 4, .crossing_cost = crossing, .patience = 15};
  params.recovery = {.margin = steps_in(3), .crossing_cost = crossing, .patience = 6};
  params.connecting_work = static_cast<std::uint64_t>(10'000 * std::min(nodes, 5000.0) + 1500 * nodes);
  params.recovery_work = static_cast<std::uint64_t>(1000 * std::min(nodes, 15'000.0) + 200 * nodes);
  params.patience_for_connections = 2;
  params.patience_for_cost = 1;
  return params;
}

std::string place_text(Point point) {
  return fmt::format("({:.1f}, {:.1f}) mm", static_cast<double>(point.x) / 1e6,
                     static_cast<double>(point.y) / 1e6);
}

// For a net that cannot be joined on this lattice even with the board to itself.
void explain_no_way(const Pcb& pcb, const OpenNet& open, const Job& job, const std::vector<int>& piece_of,
                    NetResult& result) {
  const auto pad_name = [](const Island& island) {
    return island.pads.empty() ? "its plane" : "pad " + printable(island.pads.front()->name);
  };
  const auto off =
      std::ranges::find_if(open.islands, [&](const Island& island) { return is_off_the_board(pcb, island); });
  if (off != open.islands.end()) {
    result.status = Status::unreachable;
    result.reason = Reason::pin_blocked;
    result.diagnosis.message =
        pad_name(*off) + " has no copper on the board; place its part inside the outline";
    return;
  }
  const auto apart = std::ranges::find_if(piece_of, [](int piece) { return piece != 0; }) - piece_of.begin();
  const auto shut_in =
      std::ranges::find_if(job.terminals, [](const Terminal& nodes) { return nodes.empty(); }) -
      job.terminals.begin();
  const std::string where =
      shut_in < std::ssize(job.terminals)
          ? "out of " + pad_name(open.islands[shut_in])
          : fmt::format("from {} to {}", pad_name(open.islands[0]), pad_name(open.islands[apart]));
  const NetClass& rules = pcb.class_of(open.net);
  result.reason = Reason::design_rule;
  result.diagnosis.message = fmt::format(
      "no way was found {} for a {:g} mm track with {:g} mm clearance, even with no other wires; make room, "
      "or give the net a finer class, more layers or a smaller via",
      where, static_cast<double>(rules.width) / 1e6, static_cast<double>(rules.clearance) / 1e6);
}

void explain_congestion(const Pcb& pcb, const PcbFabric& fabric, const Obstruction& obstruction,
                        NetResult& result) {
  Diagnosis& diagnosis = result.diagnosis;
  for (const int net : obstruction.nets) diagnosis.blocked_by.push_back(pcb.nets[net].name);
  if (result.reason != Reason::none) return;
  result.reason = Reason::congestion;
  const std::string where =
      obstruction.contested.empty()
          ? ""
          : place_text(fabric.lattice().point(fabric.position(obstruction.contested.front())));
  diagnosis.message = congestion_message(std::ssize(obstruction.gaps), diagnosis.blocked_by, where);
}

// Routes each net with the board to itself, and notes those that fail even so.
Netlist route_alone(const PcbSurvey& survey, const PcbFabric& fabric, TreeBuilder& builder,
                    Attempt& attempt) {
  Netlist netlist;
  for (std::size_t place = 0; place < survey.nets.size(); ++place) {
    const Job& job = fabric.jobs()[place];
    NetResult& result = attempt.routing.nets.emplace_back(NetResult{.name = survey.pcb.nets[job.net].name});
    Wire wire;
    builder.connect(job, wire, {.margin = 30, .overestimate = 2});
    attempt.open += wire.open;
    if (const Reason stopped = builder.search().stopped(); stopped != Reason::none && wire.open > 0) {
      result.reason = stopped;
      result.diagnosis.message = stopped_message(stopped);
    } else if (wire.open > 0) {
      explain_no_way(survey.pcb, survey.nets[place], job, builder.piece_numbers(job, wire), result);
    }
    netlist.add_pieces(job, std::move(wire), builder);
  }
  return netlist;
}

void collect(const PcbSurvey& survey, const PcbFabric& fabric, Router& router, Attempt& attempt) {
  const Layout& layout = router.layout();
  constexpr std::uint64_t diagnosis_work = 10'000'000;
  const std::vector<Obstruction> obstructions =
      find_obstructions(router, static_cast<int>(survey.pcb.nets.size()), diagnosis_work);
  const Reason stopped = attempt.routing.stopped = router.stopped();
  int job = 0;
  for (std::size_t place = 0; place < survey.nets.size(); ++place) {
    const int net = survey.nets[place].net;
    NetResult& result = attempt.routing.nets[place];
    for (; job < layout.job_count() && layout.job(job).net == net; ++job) {
      for (const Branch& branch : layout.wire(job).branches) fabric.add_copper(net, branch, result.copper);
    }
    if (obstructions[net].gaps.empty()) {
      if (result.reason == Reason::none) result.status = Status::routed;
    } else if (stopped == Reason::none) {
      explain_congestion(survey.pcb, fabric, obstructions[net], result);
    } else if (result.status != Status::unreachable) {
      result.reason = stopped;
      result.diagnosis.message = stopped_message(stopped);
    }
  }
}

Attempt attempt_on(const PcbSurvey& survey, const Lattice& lattice, const RouteOptions& options) {
  const PcbFabric fabric(survey, lattice, options.stop);
  TreeBuilder builder(fabric, options.stop);
  Attempt attempt;
  Netlist netlist = route_alone(survey, fabric, builder, attempt);
  const NetlistParams params = netlist_params(fabric, netlist);
  Layout layout(fabric, std::move(netlist.jobs), std::move(netlist.alone));
  Router router(layout, builder, options);
  route_netlist(router, params);
  attempt.open += layout.score().open;
  collect(survey, fabric, router, attempt);
  return attempt;
}

}  // namespace

Routing route_pcb(const Pcb& pcb, const RouteOptions& options) {
  const PcbSurvey survey(pcb);
  if (survey.nets.empty()) return {};
  std::optional<Attempt> best;
  int stalled = 0;
  for (const Lattice& lattice : lattices_for(pcb, survey.profiles.count())) {
    Attempt attempt = attempt_on(survey, lattice, options);
    const Reason stopped = attempt.routing.stopped;
    stalled = !best || attempt.open < best->open ? 0 : stalled + 1;
    if (stalled == 0) best = std::move(attempt);
    best->routing.stopped = stopped;
    if (best->open == 0 || stalled == options.tries(2) || stopped != Reason::none) break;
  }
  finish_wires(survey.rules, best->routing, options.stop);
  return std::move(best->routing);
}

std::uint64_t routing_memory(const Pcb& pcb) {
  constexpr std::uint64_t bytes_per_pad =
      100'000;  // Its stubs and their claims, and its share of the wires'.
  const std::uint64_t profiles = Profiles(pcb).count();
  const std::uint64_t per_node = WeightedSearch::bytes_per_state + sizeof(Node) +
                                 profiles * (PcbFabric::bytes_per_slot + Layout::bytes_per_slot);
  return lattices_for(pcb, profiles).back().node_count() * per_node + pcb.pads.size() * bytes_per_pad;
}

}  // namespace wb
