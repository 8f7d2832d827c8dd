#include "pcb/whole_board.hpp"

#include <algorithm>

#include "copper/polygons.hpp"
#include "pcb/lattice/lattice_pass.hpp"
#include "pcb/pitches.hpp"
#include "pcb/tidy.hpp"

namespace wb {
namespace {

// In nodes visited, at an effort of 1. A board gets no further attempt once it has used this much.
constexpr double board_work = 6e8;

// Whether most of the connections that no pour could make are made already.
bool is_mostly_wired(const Pcb& pcb, const Survey& survey) {
  std::int64_t connections = 0;
  std::int64_t open = 0;
  for (const int net : nets_to_route(pcb))
    connections += survey.fill_of(net).empty() ? std::ssize(pcb.nets[net].pads) - 1 : 0;
  for (const OpenNet& net : survey.open_nets)
    open += survey.fill_of(net.net).empty() ? std::ssize(net.islands) - 1 : 0;
  return 2 * open <= connections;
}

// The largest piece of each plane is joined even if no pad lies on it, as its designer meant.
void add_unjoined_planes(const Pcb& pcb, std::span<const FillPiece> planes, OpenNet& open) {
  for (const FillPiece& piece : planes) {
    const auto is_larger = [&](const FillPiece& other) {
      return other.zone == piece.zone && signed_area(other.core.front()) > signed_area(piece.core.front());
    };
    const auto has_it = [&](const Island& island) { return std::ranges::count(island.fill, &piece) > 0; };
    const auto is_over_it = [&](int pad) {
      return piece.box.overlaps({pcb.pads[pad].centre, pcb.pads[pad].centre});
    };
    if (std::ranges::none_of(planes, is_larger) && std::ranges::none_of(open.islands, has_it) &&
        std::ranges::any_of(pcb.nets[open.net].pads, is_over_it))
      open.islands.push_back({.fill = {&piece}});
  }
}

// Signals are about to cut the outer pours to pieces, so only planes are counted on.
std::vector<OpenNet> nets_to_wire(const Wiring& wiring, const Survey& survey) {
  const Pcb& pcb = wiring.pcb();
  if (is_mostly_wired(pcb, survey)) return survey.open_nets;
  std::vector<OpenNet> nets;
  for (const int net : nets_to_route(pcb)) {
    OpenNet open{net, islands_of(pcb, net, wiring.of(net), survey.planes_of(net))};
    // Stitching vias are many, and seldom cut off. Those that are get a wire later.
    if (!survey.fill_of(net).empty())
      std::erase_if(open.islands, [](const Island& island) { return island.pads.empty(); });
    if (open.islands.size() < 2) continue;
    add_unjoined_planes(pcb, survey.planes_of(net), open);
    nets.push_back(std::move(open));
  }
  return nets;
}

class WholeBoardRouter {
 public:
  WholeBoardRouter(Wiring& wiring, Survey& survey, const RouteOptions& options)
      : wiring_(wiring),
        pcb_(wiring.pcb()),
        survey_(survey),
        options_(options),
        budget_(options.work(board_work)) {}

  RepairParams route(const std::vector<Copper>& fixed, bool may_start_again) {
    PassPlan plan{.area = populated_area(pcb_), .needs_planes = wiring_.crosses_planes};
    plan.pitch = pitches_for(pcb_, plan.area).front();
    RepairParams best_params = attempt(plan);
    if (!may_start_again) return best_params;
    std::vector<Copper> best = wiring_.all();
    std::int64_t fewest = survey_.open;
    bool best_crosses_planes = plan.needs_planes;
    int stalled = 0;
    for (int rung = 1; fewest > 0 && stalled < options_.tries(3) && may_go_on(); ++rung) {
      plan = freer_plan(rung, plan.area);
      wiring_.set_all(fixed);
      wiring_.crosses_planes = plan.needs_planes;
      survey_ = Survey(wiring_, options_.stop);
      ++options_.seed;
      const RepairParams params = attempt(plan);
      stalled = survey_.open < fewest ? 0 : stalled + 1;
      if (stalled == 0) best_crosses_planes = plan.needs_planes;
      if (stalled == 0) std::tie(best, fewest, best_params) = std::tuple(wiring_.all(), survey_.open, params);
    }
    if (stalled > 0) {
      wiring_.set_all(best);
      wiring_.crosses_planes = best_crosses_planes;
      survey_ = Survey(wiring_, options_.stop);
    }
    if (repairs_ran_short_ && stopped_ == Reason::none) {
      best_params.work = std::max(budget_ / 8, budget_ - std::min(budget_, work_));
      repair(wiring_, survey_, best_params, options_);
    }
    best_params.work = budget_ / 32;
    return best_params;
  }

  Reason stopped() const { return stopped_; }

 private:
  // A finer lattice helps a small board. A large one cannot afford it, and gains more from smaller copper.
  PassPlan freer_plan(int rung, Box area) const {
    // The empty part of the board is taken in where that costs no resolution.
    const Box board = board_bounds(pcb_);
    if (rung > 1 && pitches_for(pcb_, board).size() >= pitches_for(pcb_, area).size()) area = board;
    const bool is_large = static_cast<double>(first_work_) > board_work / 15;
    const bool is_slim = rung >= (is_large ? 2 : 3);
    const std::vector<Nanometres> pitches = pitches_for(pcb_, area, is_slim);
    const int finer = is_large ? std::max(0, rung - 2) : is_slim ? rung - 1 : rung;
    return {.area = area,
            .pitch = pitches[std::min<std::size_t>(finer, pitches.size() - 1)],
            .narrowing = is_slim                ? Narrowing::everywhere
                         : is_large || rung > 1 ? Narrowing::every_via
                                                : Narrowing::to_the_limit,
            .has_every_via = true,
            .needs_planes = is_large || rung > 1};
  }

  bool may_go_on() const {
    return work_ + first_work_ < budget_ && stopped_ == Reason::none && !options_.stop.requested() &&
           !is_hopeless_;
  }

  // What fails even with the board to itself needs smaller copper, or a way round by the empty part of the
  // board.
  std::unique_ptr<LatticePass> lay_lattice(const std::vector<OpenNet>& nets, PassPlan& plan) {
    std::unique_ptr<LatticePass> pass;
    const auto open_on = [&](const PassPlan& tried) {
      pass.reset();
      pass = std::make_unique<LatticePass>(wiring_.index(), nets, plan = tried, options_);
      return options_.stop.requested() ? 0 : pass->open_alone();
    };
    options_.report({"laying the lattice"});
    if (open_on(plan) == 0 || first_work_ > 0) return pass;
    PassPlan freer = plan;
    freer.narrowing = Narrowing::to_the_limit;
    freer.has_every_via = true;
    const std::int64_t open = open_on(freer);
    PassPlan wider = freer;
    wider.area = board_bounds(pcb_);
    wider.pitch = pitches_for(pcb_, wider.area).front();
    if (open > 0 && !freer.area.encloses(wider.area) && open_on(wider) >= open) open_on(freer);
    return pass;
  }

  RepairParams attempt(PassPlan& plan) {
    const std::vector<OpenNet> nets = nets_to_wire(wiring_, survey_);
    std::unique_ptr<LatticePass> pass = lay_lattice(nets, plan);
    const PassOutcome outcome =
        pass->negotiate({.connecting = plan.narrowing == Narrowing::every_via ? 2.0 : 1.0,
                         .most_connecting_work = board_work / (first_work_ == 0 ? 4 : 2),
                         .is_congested = plan.narrowing >= Narrowing::every_via});
    work_ += pass->work();
    if (first_work_ == 0) first_work_ = work_;
    const bool had_room = outcome.open == pass->open_alone();
    pass.reset();
    for (std::size_t job = 0; job < nets.size(); ++job) {
      Copper copper = wiring_.of(nets[job].net);
      for (const Copper& link : outcome.links[job]) append(copper, link);
      wiring_.set(nets[job].net, std::move(copper));
    }
    stopped_ = std::max(stopped_, outcome.stopped);
    survey_ = Survey(wiring_, options_.stop);
    // Many open connections are better left to the next attempt.
    constexpr std::int64_t few = 10;
    const RepairParams params{board_bounds(pcb_), plan.pitch, budget_ / (survey_.open > few ? 40 : 8),
                              plan.narrowing, plan.area};
    const std::int64_t open = survey_.open;
    options_.report({"repairing"});
    if (stopped_ != Reason::none) return params;
    const std::uint64_t repair_work = repair(wiring_, survey_, params, options_);
    work_ += repair_work;
    repairs_ran_short_ |= repair_work >= params.work;
    // What is open is so even with the board to itself, and on the finest lattices.
    is_hopeless_ = had_room && outcome.open >= open && survey_.open == open;
    return params;
  }

  Wiring& wiring_;
  const Pcb& pcb_;
  Survey& survey_;
  RouteOptions options_;
  std::uint64_t budget_;
  std::uint64_t work_ = 0;
  std::uint64_t first_work_ = 0;  // Of the first attempt, less its repairs.
  bool repairs_ran_short_ = false;
  bool is_hopeless_ = false;
  Reason stopped_ = Reason::none;
};

}  // namespace

WholeBoardOutcome route_whole_board(Wiring& wiring, Survey& survey, const std::vector<Copper>& fixed,
                                    const RouteOptions& options, bool may_start_again) {
  // A tenth of a time limit is left for finishing.
  RouteOptions hurried = options;
  if (auto& deadline = hurried.stop.deadline)
    *deadline -= (*deadline - std::chrono::steady_clock::now()) / 10;
  WholeBoardRouter router(wiring, survey, hurried);
  const RepairParams params = router.route(fixed, may_start_again);
  const Reason stopped = hurried.stop.reason();
  if (stopped != Reason::none) survey = Survey(wiring, options.stop);
  return {params, std::max(stopped, router.stopped())};
}

}  // namespace wb
