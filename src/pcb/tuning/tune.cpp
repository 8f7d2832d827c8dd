#include "pcb/tuning/tune.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "pcb/pairs/lay_pair.hpp"
#include "pcb/tuning/meander.hpp"
#include "pcb/tuning/precedence.hpp"
#include "pcb/tuning/shortfall.hpp"

namespace wb {
namespace {

bool is_in_excess(const Reading& reading) {
  return (reading.of == Measured::length || reading.of == Measured::vias) && reading.most &&
         reading.value > *reading.most;
}

class Tuner {
 public:
  Tuner(Wiring& wiring, Survey& survey, std::vector<DiffPair> pairs, const std::vector<Copper>& given,
        const Mend& mend, const RouteOptions& options)
      : wiring_(wiring),
        pcb_(wiring.pcb()),
        survey_(survey),
        mend_(mend),
        options_(options),
        pairs_(std::move(pairs)),
        pair_of_(pcb_.nets.size()),
        evens_out_(pcb_.nets.size()),
        giving_way_(pcb_.nets.size(), true),
        insisted_(pcb_.nets.size()) {
    for (const DiffPair& pair : pairs_) {
      const bool is_fresh =
          std::ranges::any_of(pair.nets, [&](int net) { return !is_same(wiring.of(net), given[net]); });
      for (const int net : pair.nets) {
        pair_of_[net] = &pair;
        evens_out_[net] = is_fresh;
        giving_way_[net] = false;
      }
    }
  }

  void tune() {
    measure();
    std::vector<Copper> best = wiring_.all();
    std::pair<int, int> fewest = misses();
    bool is_best = true;
    for (int round = 0;
         round < options_.tries(16) && misses() != std::pair(0, 0) && !options_.stop.requested(); ++round) {
      if (!shorten() && !lengthen() && !insist()) break;
      is_best = misses() < fewest;
      if (is_best) std::tie(best, fewest) = std::pair(wiring_.all(), misses());
    }
    if (is_best) return;
    wiring_.set_all(best);
    survey_ = Survey(wiring_, {});
  }

 private:
  void measure() {
    readings_ = read_signals(wiring_.index(), wiring_.all(), pairs_);
    nets_ = nets_to_route(pcb_);
    std::erase_if(nets_, [&](int net) {
      return readings_[net].empty() || std::ranges::count(survey_.open_nets, net, &OpenNet::net) > 0;
    });
  }

  Shortfall shortfall(int net) const {
    const bool has_whole_pair =
        pair_of_[net] != nullptr && std::ranges::all_of(pair_of_[net]->nets, [&](int own) {
          return std::ranges::binary_search(nets_, own);
        });
    return shortfall_of(readings_[net], evens_out_[net] && has_whole_pair);
  }

  // Limits that are missed, and other pairs that are uneven.
  std::pair<int, int> misses() const {
    std::pair<int, int> count;
    for (const int net : nets_) {
      count.first += static_cast<int>(
          std::ranges::count_if(readings_[net], [](const Reading& reading) { return !reading.is_met(); }));
      count.second += shortfall(net).least > 0 ? 1 : 0;
    }
    return count;
  }

  // Keeps what has changed since `before` if the board can be mended round it. Returns whether it does.
  bool settle(const std::vector<Copper>& before, const std::vector<int>& changed) {
    const std::int64_t open = survey_.open;
    const std::vector<Copper> after = wiring_.all();
    std::vector<Copper> finished = before;
    for (const int net : changed) {
      wiring_.set(net, finished[net] = locked(after[net]));
    }
    survey_ = Survey(wiring_, {});
    if (survey_.open > open) mend_(finished);
    const bool is_kept = survey_.open <= open;
    if (is_kept) {
      for (const int net : changed) {
        if (insisted_[net] == 0 && pair_of_[net] == nullptr) wiring_.set(net, locked(wiring_.of(net), false));
      }
    } else {
      wiring_.set_all(before);
      survey_ = Survey(wiring_, {});
    }
    measure();
    return is_kept;
  }

  bool meander(int net, const Shortfall& wanted, bool may_cross) {
    const Copper before = wiring_.of(net);
    MeanderPlan plan{net, pair_of_[net]};
    double added = add_meanders(wiring_, plan, static_cast<double>(wanted.aim));
    plan.giving_way = &giving_way_;
    if (may_cross && added < static_cast<double>(wanted.least))
      added += add_meanders(wiring_, plan, static_cast<double>(wanted.aim) - added);
    if (added >= static_cast<double>(wanted.least)) return true;
    wiring_.set(net, before);
    return false;
  }

  // What both nets of a pair lack, they gain side by side.
  bool meander_both(const DiffPair& pair, bool may_cross) {
    const auto [first, second] = pair.nets;
    if (!std::ranges::binary_search(nets_, first) || !std::ranges::binary_search(nets_, second)) return false;
    const Shortfall less = std::ranges::min(shortfall(first), shortfall(second), {}, &Shortfall::aim);
    const MeanderPlan plan{first, &pair, true, may_cross ? &giving_way_ : nullptr};
    return less.least > 0 && add_meanders(wiring_, plan, static_cast<double>(less.aim)) > 0;
  }

  // In the room that there is.
  bool lengthen() {
    const std::vector<Copper> before = wiring_.all();
    std::vector<int> changed;
    for (const DiffPair& pair : pairs_) {
      if (meander_both(pair, false)) changed.insert(changed.end(), pair.nets.begin(), pair.nets.end());
    }
    for (const int net : nets_) {
      const Shortfall wanted = shortfall(net);
      if (wanted.least > 0 && (wanted.is_ruled || !cuts_pours_) && std::ranges::count(changed, net) == 0 &&
          !waits_for_both(net) && !options_.stop.requested() && meander(net, wanted, false))
        changed.push_back(net);
    }
    if (changed.empty() || settle(before, changed)) return !changed.empty();
    return !std::exchange(cuts_pours_, true);
  }

  // A pair is parted for its length only when it has failed to make room for both.
  bool waits_for_both(int net) const {
    return pair_of_[net] != nullptr && insisted_[net] == 0 &&
           std::ranges::all_of(pair_of_[net]->nets, [&](int own) { return shortfall(own).least > 0; });
  }

  bool lay_anew(int net, Nanometres via_cost) {
    std::optional<Copper> copper = routed_first(wiring_, net, giving_way_, via_cost, options_);
    if (copper) wiring_.set(net, std::move(*copper));
    return copper.has_value();
  }

  // A net that lies between others that had their way can only have its own if they give way again.
  void unlock_lengthened() {
    const auto has_most = [](const Reading& reading) {
      return reading.of != Measured::skew && reading.most && !reading.least;
    };
    for (const int net : nets_) {
      if (giving_way_[net] && insisted_[net] > 0 && std::ranges::none_of(readings_[net], has_most))
        wiring_.set(net, locked(wiring_.of(net), false));
    }
  }

  // Where other nets have to make room.
  bool insist() {
    bool has_tried = false;
    for (const int net : std::vector(nets_)) {
      const Shortfall wanted = shortfall(net);
      const int turns = wanted.is_ruled ? most_turns : wanted.least > slight_skew ? 1 : 0;
      if (wiring_.of(net).tracks.empty() || insisted_[net] >= turns || options_.stop.requested()) continue;
      const bool is_of_both = waits_for_both(net);
      const std::vector<int> changed =
          is_of_both ? std::vector{pair_of_[net]->nets[0], pair_of_[net]->nets[1]} : std::vector{net};
      const std::vector<Copper> before = wiring_.all();
      if (insisted_[net] > 0) unlock_lengthened();
      for (const int own : changed) ++insisted_[own];
      has_tried = true;
      if (!(is_of_both ? meander_both(*pair_of_[net], true) : meander(net, wanted, true))) continue;
      for (const int own : changed) clear_the_way(wiring_, own);
      settle(before, changed);
    }
    return has_tried;
  }

  // A net that is too long, or has too many vias, gets the way that it would have had if it had come first.
  bool shorten() {
    constexpr Nanometres scarce_via = 300'000'000;
    const Nanometres via_height = std::max<Nanometres>(pcb_.layers.back().depth, 100'000);
    const auto has_excess = [&](int net) { return std::ranges::any_of(readings_[net], is_in_excess); };
    bool has_tried = false;
    for (const int net : std::vector(nets_)) {
      if (!has_excess(net) || insisted_[net] > 0 ||
          (pair_of_[net] != nullptr && pair_of_[net]->is_demanded) || wiring_.of(net).tracks.empty() ||
          options_.stop.requested())
        continue;
      ++insisted_[net];
      has_tried = true;
      const std::vector<Copper> before = wiring_.all();
      const bool counts_vias = std::ranges::count(readings_[net], Measured::vias, &Reading::of) > 0;
      const std::vector<Nanometres> costs =
          counts_vias ? std::vector{pcb_.steering.via_cost, scarce_via, via_height} : std::vector{via_height};
      const bool is_found = std::ranges::any_of(costs, [&](Nanometres cost) {
        return lay_anew(net, cost) &&
               std::ranges::none_of(read_signals(wiring_.index(), wiring_.all(), {})[net], is_in_excess);
      });
      if (is_found) {
        clear_the_way(wiring_, net);
        settle(before, {net});
      } else {
        wiring_.set(net, before[net]);
      }
    }
    return has_tried;
  }

  static constexpr int most_turns = 4;
  static constexpr Nanometres slight_skew =
      250'000;  // Not worth moving other nets for, unless a rule says so.

  Wiring& wiring_;
  const Pcb& pcb_;
  Survey& survey_;
  const Mend& mend_;
  const RouteOptions& options_;
  std::vector<DiffPair> pairs_;
  std::vector<const DiffPair*> pair_of_;
  std::vector<bool> evens_out_;
  std::vector<bool> giving_way_;
  std::vector<int> insisted_;  // How often others had to make room for it. If ever, it stays locked.
  std::vector<std::vector<Reading>> readings_;
  std::vector<int> nets_;  // Those that are measured and whole.
  bool cuts_pours_ = false;
};

}  // namespace

void tune_nets(Wiring& wiring, Survey& survey, const std::vector<Copper>& given, const Mend& mend,
               const RouteOptions& options) {
  std::vector<DiffPair> pairs = pairs_of(wiring.rules());
  if (pairs.empty() && !has_signal_rules(wiring.pcb())) return;
  options.report({"tuning lengths"});
  Tuner(wiring, survey, std::move(pairs), given, mend, options).tune();
}

void even_out_pairs(Wiring& wiring, const std::vector<DiffPair>& pairs) {
  const std::vector<std::vector<Reading>> readings = read_signals(wiring.index(), wiring.all(), pairs);
  for (const DiffPair& pair : pairs) {
    const auto is_whole = [&](int net) {
      return Joins(wiring.pcb(), net, wiring.of(net), {}).open_count() == 0;
    };
    if (!std::ranges::all_of(pair.nets, is_whole)) continue;
    for (const int net : pair.nets) {
      std::vector<Reading> skews = readings[net];
      std::erase_if(skews, [](const Reading& reading) { return !reading.is_within_pair; });
      const Shortfall wanted = shortfall_of(skews, true);
      if (wanted.least > 0) add_meanders(wiring, {net, &pair}, static_cast<double>(wanted.aim));
    }
  }
}

}  // namespace wb
