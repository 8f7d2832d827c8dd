#include "pcb/route_pcb.hpp"

#include <map>

#include "pcb/diagnosis.hpp"
#include "pcb/finish/finish.hpp"
#include "pcb/kept.hpp"
#include "pcb/lattice/lattice_pass.hpp"
#include "pcb/pairs/lay_pair.hpp"
#include "pcb/pairs/pairs_first.hpp"
#include "pcb/pitches.hpp"
#include "pcb/pours/pours.hpp"
#include "pcb/tidy.hpp"
#include "pcb/tuning/tune.hpp"
#include "route/obstruction.hpp"

namespace wb {
namespace {

constexpr int most_retries = 4;

class PcbRouter {
 public:
  PcbRouter(const Pcb& pcb, const RouteOptions& options, const Audit& audit)
      : pcb_(pcb),
        options_(options),
        audit_(audit),
        nets_(nets_to_route(pcb)),
        rules_(pcb),
        wiring_(rules_) {}

  Routing route(const Routing* earlier) {
    if (earlier != nullptr) lay_earlier_wires(wiring_, *earlier);
    finished_ = wiring_.all();
    resurvey();
    if (earlier != nullptr) drop_what_is_stale();
    const std::vector<Copper> given = finished_ = wiring_.all();
    if (survey_->open > 0) connect();
    finish_and_retry();
    tune_nets(
        wiring_, *survey_, given, [this](const std::vector<Copper>& before) { mend(before); }, options_);
    if (!std::ranges::equal(given, wiring_.all(), is_same)) feed_pads();
    if (pcb_.steering.stitch) stitch_pours();
    for (const int net : nets_) make_ready_to_write(wiring_, net);
    while (drop_rejected()) continue;
    return results();
  }

 private:
  // After a stop it lacks fills, so nothing may then be taken out for being needless.
  void resurvey() { survey_.emplace(wiring_, options_.stop); }

  void drop_what_is_stale() {
    drop_rejected();
    rejected_.clear();
    if (!options_.stop.requested()) drop_loose_wires(wiring_, *survey_);
    resurvey();
  }

  void connect() {
    const WholeBoardOutcome outcome = route_pairs_first(wiring_, *survey_, options_);
    repairs_ = outcome.repairs;
    stopped_ = outcome.stopped;
  }

  void mend(const std::vector<Copper>& before) {
    finished_ = before;
    repair(wiring_, *survey_, repairs_, options_);
    finish_and_retry();
  }

  // Finishing may cut a pour, and the audit may throw out a wire. Either connection is then made again.
  void finish_and_retry() {
    for (int retries = 0;; ++retries) {
      const std::int64_t open = survey_->open;
      std::vector<int> changed = nets_;
      std::erase_if(changed, [&](int net) { return is_same(wiring_.of(net), finished_[net]); });
      if (changed.empty()) return;
      options_.report({"finishing"});
      const std::vector<Copper> unfinished = wiring_.all();
      finish_nets(wiring_, changed, finished_, *survey_, options_.stop);
      resurvey();
      // Two pours can go on cutting each other, and a joined net matters more than a smooth one.
      if (retries >= 2 && survey_->open > open) {
        wiring_.set_all(unfinished);
        resurvey();
      }
      settle_pours(changed);
      for (const int net : changed) make_ready_to_write(wiring_, net);
      drop_rejected();
      finished_ = wiring_.all();
      if (survey_->open <= open || retries == most_retries || options_.stop.requested()) return;
      repair(wiring_, *survey_, repairs_, options_);
    }
  }

  // What one net gives up lets the next one's fill grow.
  void settle_pours(const std::vector<int>& nets) {
    bool is_stale = false;
    for (const int net : nets) {
      if (survey_->fill_of(net).empty()) continue;
      const Fill grown = is_stale ? fill_net(wiring_.index(), net, options_.stop) : Fill{};
      if (options_.stop.requested()) return;
      settle_into_fill(wiring_, net, std::exchange(is_stale, true) ? grown : survey_->fill_of(net));
    }
    if (is_stale) resurvey();
  }

  // Returns whether there was any.
  bool drop_rejected() {
    const std::vector<Rejection> rejections = audit_(wiring_.all());
    std::map<int, Copper> left;
    for (std::size_t place = rejections.size(); place-- > 0;) {
      const auto* const rejection = &rejections[place];
      Copper& copper = left.try_emplace(rejection->net, wiring_.of(rejection->net)).first->second;
      if (rejection->kind == ItemKind::via) {
        copper.vias.erase(copper.vias.begin() + rejection->source);
      } else {
        copper.tracks.erase(copper.tracks.begin() + rejection->source);
      }
      rejected_[rejection->net] = rejection->why;
    }
    for (const auto& [net, copper] : left)
      wiring_.set(net, pruned(pcb_, net, copper, survey_->fill_of(net), survey_->fill_of(net)));
    if (!left.empty()) resurvey();
    return !left.empty();
  }

  // Copper that is only nice to have must not cut another net's pour.
  template <typename Step>
  void add_to_pours(Step step) {
    const auto is_poured = [&](int net) { return !survey_->fill_of(net).empty(); };
    const bool may_cut = std::ranges::count_if(nets_, is_poured) > 1;
    for (const int net : nets_) {
      if (!is_poured(net) || options_.stop.requested()) continue;
      const Copper before = wiring_.of(net);
      step(net, survey_->fill_of(net));
      if (!may_cut || is_same(before, wiring_.of(net))) continue;
      Survey after(wiring_, options_.stop);
      if (after.open <= survey_->open && !options_.stop.requested()) {
        survey_ = std::move(after);
      } else {
        wiring_.set(net, before);
      }
    }
  }

  void feed_pads() {
    add_to_pours([&](int net, std::span<const FillPiece> fill) { feed_starved_pads(wiring_, net, fill); });
  }

  void stitch_pours() {
    add_to_pours([&](int net, std::span<const FillPiece> fill) {
      stitch(wiring_, net, fill, *pcb_.steering.stitch, options_.stop);
    });
  }

  Routing results() {
    std::map<int, NetResult> open;
    const std::vector<NetResult> explained = diagnose(wiring_, *survey_, repairs_, options_);
    for (std::size_t job = 0; job < explained.size(); ++job)
      open[survey_->open_nets[job].net] = explained[job];
    Routing routing{.stopped = std::max(stopped_, options_.stop.reason())};
    for (const int net : nets_) {
      const auto found = open.find(net);
      NetResult& result = routing.nets.emplace_back(found == open.end() ? NetResult{.status = Status::routed}
                                                                        : found->second);
      result.name = pcb_.nets[net].name;
      result.copper = locked(wiring_.of(net), false);
      if (result.status != Status::unrouted) continue;
      if (routing.stopped != Reason::none) {
        result.reason = routing.stopped;
        result.diagnosis = {stopped_message(routing.stopped)};
      } else if (rejected_.contains(net)) {
        result.reason = Reason::design_rule;
        result.diagnosis.message = "a wire was left out because " + rejected_[net];
      }
    }
    return routing;
  }

  const Pcb& pcb_;
  const RouteOptions& options_;
  const Audit& audit_;
  std::vector<int> nets_;
  Rulebook rules_;
  Wiring wiring_;
  std::optional<Survey> survey_;
  std::vector<Copper> finished_;         // The wiring as the last finishing left it.
  std::map<int, std::string> rejected_;  // By net, why the audit last threw out a wire.
  RepairParams repairs_{board_bounds(pcb_), pitches_for(pcb_, populated_area(pcb_)).front()};
  Reason stopped_ = Reason::none;
};

}  // namespace

Routing route_pcb(const Pcb& pcb, const RouteOptions& options, const Audit& audit, const Routing* earlier) {
  if (nets_to_route(pcb).empty()) return {};
  return PcbRouter(pcb, options, audit).route(earlier);
}

std::uint64_t least_routing_memory(const Pcb& pcb) {
  const Box area = populated_area(pcb);
  const double nodes = node_count(pcb, area, pitches_for(pcb, area).front());
  return static_cast<std::uint64_t>(nodes) * (WeightedSearch::bytes_per_state + PcbFabric::bytes_per_slot);
}

std::uint64_t routing_memory(const Pcb& pcb, int threads) {
  constexpr std::uint64_t bytes_per_pad =
      100'000;  // Its stubs and their claims, and its share of the wires'.
  const std::uint64_t per_node = WeightedSearch::bytes_per_state + sizeof(Node) + sizeof(TerrainCost) +
                                 likely_profiles(pcb) * (PcbFabric::bytes_per_slot + Layout::bytes_per_slot);
  const Box area = populated_area(pcb);
  const auto nodes = static_cast<std::size_t>(node_count(pcb, area, pitches_for(pcb, area).back()));
  return nodes * per_node + pcb.pads.size() * bytes_per_pad + FieldTiles::bytes(nodes) +
         Router::helpers_memory({{}, nodes, nodes, nodes * likely_profiles(pcb)}, threads);
}

}  // namespace wb
