#include "pcb/pairs/pairs_first.hpp"

#include <algorithm>

#include "pcb/pairs/lay_pair.hpp"
#include "pcb/pairs/pair_contest.hpp"
#include "pcb/tidy.hpp"
#include "pcb/tuning/tune.hpp"

namespace wb {
namespace {

// Those that a rule demands come first, and then the short ones, which have the fewest ways.
std::vector<DiffPair> open_pairs(const Wiring& wiring, const Survey& survey) {
  std::vector<DiffPair> pairs = pairs_of(wiring.rules());
  std::erase_if(pairs, [&](const DiffPair& pair) {
    const auto is_open = [&](int net) {
      return std::ranges::count(survey.open_nets, net, &OpenNet::net) > 0;
    };
    const auto is_chosen = [&](int net) { return wiring.pcb().nets[net].is_chosen; };
    return pair.stations.size() < 2 || std::ranges::none_of(pair.nets, is_open) ||
           !std::ranges::all_of(pair.nets, is_chosen);
  });
  std::ranges::stable_sort(pairs, {}, [](const DiffPair& pair) {
    Box box = box_around(pair.stations[0].middle, pair.stations[0].middle);
    for (const Station& station : pair.stations) box = box.with({station.middle, station.middle});
    return std::pair(!pair.is_demanded, distance(box.low, box.high));
  });
  return pairs;
}

// Locks what is still where the pair was laid.
Copper locked_where_laid(const Copper& copper, const Copper& laid) {
  constexpr double off_line = 300;
  const auto was_laid = [&](const Track& now, std::size_t end) {
    return std::ranges::any_of(laid.tracks, [&](const Track& track) {
      const Shape line{track.points};
      const Point from = now.points[end - 1];
      const Point to = now.points[end];
      return track.layer == now.layer && track.width == now.width &&
             std::max({gap(from, line), gap(to, line), gap(box_around(from, to).centre(), line)}) < off_line;
    });
  };
  Copper result{.vias = copper.vias};
  for (Via& via : result.vias) via.is_locked = std::ranges::count(laid.vias, via.at, &Via::at) > 0;
  for (const Track& track : copper.tracks) {
    for (std::size_t end = 1; end < track.points.size(); ++end) {
      const bool is_locked = was_laid(track, end);
      if (end == 1 || result.tracks.back().is_locked != is_locked)
        result.tracks.push_back({track.layer, track.width, {track.points[end - 1]}, is_locked});
      result.tracks.back().points.push_back(track.points[end]);
    }
  }
  return result;
}

// Repairs may now part these nets, and do so only near what they close.
void repair_across(const std::vector<int>& nets, const std::vector<Copper>& laid, Wiring& wiring,
                   Survey& survey, RepairParams params, const RouteOptions& options) {
  for (const int net : nets) wiring.set(net, locked(wiring.of(net), false));
  params.work *= 4;
  repair(wiring, survey, params, options);
  for (const int net : nets)
    wiring.set(net, locked_where_laid(pruned(wiring.pcb(), net, wiring.of(net), {}, {}), laid[net]));
  survey = Survey(wiring, {});
}

}  // namespace

WholeBoardOutcome route_pairs_first(Wiring& wiring, Survey& survey, const RouteOptions& options) {
  std::vector<Copper> fixed(wiring.all().size());
  std::vector<DiffPair> pairs = open_pairs(wiring, survey);
  if (pairs.empty()) return route_whole_board(wiring, survey, fixed, options);
  std::vector<Copper> without_optional = wiring.all();
  pairs = lay_pairs(wiring, std::move(pairs), options);
  even_out_pairs(wiring, pairs);
  std::vector<int> optional;
  for (const DiffPair& pair : pairs) {
    for (const int net : pair.nets) {
      fixed[net] = wiring.of(net);
      pair.is_demanded ? void(without_optional[net] = fixed[net]) : optional.push_back(net);
    }
  }
  survey = Survey(wiring, options.stop);
  const WholeBoardOutcome outcome = route_whole_board(wiring, survey, fixed, options, optional.empty());
  const auto is_done = [&] { return survey.open == 0 || options.stop.requested(); };
  if (optional.empty() || is_done()) return outcome;
  repair_across(optional, fixed, wiring, survey, outcome.repairs, options);
  if (is_done()) return outcome;

  const std::vector<Copper> coupled = wiring.all();
  const std::int64_t open = survey.open;
  for (const int net : optional) fixed[net] = {};
  wiring.set_all(without_optional);
  survey = Survey(wiring, options.stop);
  const WholeBoardOutcome single = route_whole_board(wiring, survey, fixed, options);
  if (survey.open < open) return single;
  wiring.set_all(coupled);
  survey = Survey(wiring, {});
  return {outcome.repairs, single.stopped};
}

}  // namespace wb
