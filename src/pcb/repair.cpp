#include "pcb/repair.hpp"

#include "pcb/lattice/lattice_pass.hpp"
#include "pcb/pitches.hpp"
#include "pcb/scout.hpp"
#include "pcb/tidy.hpp"
#include "pcb/window.hpp"

namespace wb {
namespace {

// What a round may do. Each round that gains nothing is followed by one of the next rung.
struct Rung {
  Nanometres margin = 0;  // Of a window round a crossing.
  Narrowing narrowing = Narrowing::to_finest_class;
  int scout_halvings = 0;
  int window_halvings = 1;
};
constexpr std::array ladder{
    Rung{2'000'000, Narrowing::to_finest_class, 0, 1}, Rung{2'500'000, Narrowing::to_the_limit, 1, 2},
    Rung{4'000'000, Narrowing::every_via, 2, 2}, Rung{3'000'000, Narrowing::everywhere, 2, 2},
    Rung{6'000'000, Narrowing::everywhere, 1, 2}};

constexpr double most_scout_nodes = 2e6;
constexpr double most_window_nodes = 250e3;
constexpr Nanometres window_rim = 600'000;  // Lattice round the window, for the pads that it cuts.

std::vector<Box> windows_round(const std::vector<Clash>& clashes, Nanometres margin) {
  std::vector<Box> places;
  for (const Clash& clash : clashes) {
    Box place = clash.place;
    for (std::size_t other = 0; other < places.size();) {
      if (!places[other].grown(margin).overlaps(place)) {
        ++other;
        continue;
      }
      place = place.with(places[other]);
      places.erase(places.begin() + static_cast<std::ptrdiff_t>(std::exchange(other, 0)));
    }
    places.push_back(place);
  }
  for (Box& place : places) place = place.grown(margin);
  return places;
}

// Wires on the lattice are then cut at its nodes.
Box on_lattice(const Box& box, Nanometres pitch) {
  const auto snapped = [&](Point point) { return Point{point.x / pitch * pitch, point.y / pitch * pitch}; };
  return {snapped(box.low), snapped(box.high)};
}

class Repairer {
 public:
  Repairer(Wiring& wiring, Survey& survey, const RepairParams& params, const RouteOptions& options)
      : wiring_(wiring), pcb_(wiring.pcb()), survey_(survey), params_(params), options_(options) {}

  std::uint64_t repair() {
    const int most_idle_rounds = static_cast<int>(ladder.size()) + options_.tries(2);
    options_.on_progress = {};
    for (int idle = 0; survey_.open > 0 && idle < most_idle_rounds && may_go_on(); ++options_.seed) {
      rung_ = ladder[idle < std::ssize(ladder) ? idle : ladder.size() - 1 - idle % 2];
      rung_.narrowing = std::max(rung_.narrowing, params_.narrowing);
      const std::vector<Copper> before = wiring_.all();
      if (!run_round(idle)) {
        // Where no way exists even across other wires, larger windows cannot help.
        idle += has_a_way_ ? 1 : idle + 1 < std::ssize(ladder) ? 2 : most_idle_rounds;
        continue;
      }
      Survey after(wiring_, options_.stop);
      idle += after.open < survey_.open ? 0 : 1;
      if (after.open <= survey_.open && !options_.stop.requested()) {
        survey_ = std::move(after);
      } else {
        wiring_.set_all(before);
      }
    }
    return work_;
  }

 private:
  bool may_go_on() const { return work_ < params_.work && !options_.stop.requested(); }

  PassPlan plan_for(const Box& area, int halvings, double most_nodes) const {
    return {.area = area,
            .pitch = refined(pcb_, area, params_.pitch, halvings, most_nodes),
            .narrowing = rung_.narrowing,
            .has_every_via = rung_.narrowing != Narrowing::to_finest_class,
            .needs_planes = wiring_.crosses_planes};
  }

  // Returns whether anything was laid.
  bool run_round(int idle) {
    Box area = gaps_of(pcb_, survey_.open_nets).grown(3 * rung_.margin + 4'000'000).within(params_.area);
    const bool looks_far = idle + 1 == std::ssize(ladder) || (!has_a_way_ && idle + 1 > std::ssize(ladder));
    if (looks_far) area = params_.laid_area;
    if (area.low.x >= area.high.x || area.low.y >= area.high.y) return false;
    PassPlan plan = plan_for(area, rung_.scout_halvings, most_scout_nodes);
    plan.passable = Passable::new_wiring;
    plan.avoided = failed_;
    plan.is_cautious = rung_.narrowing == Narrowing::everywhere;
    const LatticePass scout(wiring_.index(), survey_.open_nets, plan, options_);
    work_ += scout.work();
    const PassOutcome wanted = scout.alone();
    has_a_way_ = wanted.open < survey_.open;
    bool has_laid = false;
    for (std::size_t job = 0; job < wanted.links.size(); ++job) {
      for (const Copper& link : wanted.links[job])
        has_laid |= try_to_lay(survey_.open_nets[job].net, link, idle > 0);
    }
    return has_laid;
  }

  bool try_to_lay(int net, const Copper& link, bool remembers_failure) {
    const std::vector<Clash> clashes = clashes_of(wiring_.index(), net, link);
    if (!clashes.empty() && !may_go_on()) return false;
    wiring_.begin_trial();
    Copper copper = wiring_.of(net);
    append(copper, link);
    wiring_.set(net, knitted(wiring_.index(), net, std::move(copper)));
    for (const Box& round_clashes : windows_round(clashes, rung_.margin)) {
      const Box box = on_lattice(round_clashes, params_.pitch);
      PassPlan plan =
          plan_for(box.grown(window_rim).within(params_.area), rung_.window_halvings, most_window_nodes);
      plan.is_cautious = true;
      const WindowOutcome outcome = reroute_window(wiring_, box, plan, survey_, net, options_);
      work_ += outcome.work;
      if (outcome.is_whole) continue;
      if (remembers_failure) failed_.push_back(round_clashes.grown(500'000 - rung_.margin));
      wiring_.roll_back();
      return false;
    }
    wiring_.commit();
    return true;
  }

  Wiring& wiring_;
  const Pcb& pcb_;
  Survey& survey_;
  const RepairParams& params_;
  RouteOptions options_;
  Rung rung_;
  bool has_a_way_ = true;
  std::vector<Box> failed_;
  std::uint64_t work_ = 0;
};

}  // namespace

std::uint64_t repair(Wiring& wiring, Survey& survey, const RepairParams& params,
                     const RouteOptions& options) {
  return Repairer(wiring, survey, params, options).repair();
}

}  // namespace wb
