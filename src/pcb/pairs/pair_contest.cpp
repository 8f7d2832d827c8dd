#include "pcb/pairs/pair_contest.hpp"

#include <tuple>

#include "pcb/pairs/lay_pair.hpp"
#include "pcb/pairs/room.hpp"

namespace wb {
namespace {

class PairContest {
 public:
  PairContest(Wiring& wiring, std::vector<DiffPair> pairs, const RouteOptions& options)
      : wiring_(wiring),
        pairs_(std::move(pairs)),
        options_(options),
        before_(wiring.all()),
        runs_(pairs_.size()) {}

  std::vector<DiffPair> lay() {
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) lay_anew(pair);
    auto best = std::tuple(failures(), runs_, wiring_.all());
    std::vector<int> turns(pairs_.size(), options_.tries(2));
    for (int budget = options_.tries(2.0 + static_cast<double>(pairs_.size()) / 2); budget > 0; --budget) {
      const std::optional<std::size_t> pair = next_to_insist(turns);
      if (!pair || pairs_.size() == 1 || options_.stop.requested()) break;
      turns[*pair] = put_first(*pair) ? turns[*pair] - 1 : 0;
      if (failures() < std::get<0>(best)) best = std::tuple(failures(), runs_, wiring_.all());
      if (failures() > std::get<0>(best)) restore(std::get<1>(best), std::get<2>(best));
    }
    restore(std::get<1>(best), std::get<2>(best));
    std::vector<DiffPair> laid;
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      if (runs_[pair].laid > 0) laid.push_back(pairs_[pair]);
    }
    return laid;
  }

 private:
  // Of runs that are demanded, and of others.
  std::pair<int, int> failures() const {
    std::pair<int, int> count;
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair)
      (pairs_[pair].is_demanded ? count.first : count.second) += runs_[pair].failed;
    return count;
  }

  std::optional<std::size_t> next_to_insist(const std::vector<int>& turns) const {
    std::optional<std::size_t> next;
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      if (runs_[pair].failed > 0 && turns[pair] > (next ? turns[*next] : 0)) next = pair;
    }
    return next;
  }

  void restore(const std::vector<LaidRuns>& runs, const std::vector<Copper>& copper) {
    runs_ = runs;
    wiring_.set_all(copper);
  }

  void take_up(std::size_t pair) {
    for (const int net : pairs_[pair].nets) wiring_.set(net, {});
  }

  bool has_room_for(std::size_t pair, const std::vector<Copper>& copper) const {
    const auto [first, second] = pairs_[pair].nets;
    return has_room(wiring_.index(), pairs_[pair], {copper[first], copper[second]});
  }

  void put_back(std::size_t pair, const std::vector<Copper>& copper) {
    for (const int net : pairs_[pair].nets) wiring_.set(net, copper[net]);
  }

  // What is kept of an open pair is given up for a whole new run, if there is one.
  void lay_anew(std::size_t pair) {
    take_up(pair);
    runs_[pair] = lay_pair(wiring_, pairs_[pair], options_);
    if (runs_[pair].laid == 0 && has_room_for(pair, before_)) put_back(pair, before_);
  }

  // Returns whether the others were what it failed for.
  bool put_first(std::size_t first) {
    const std::vector<Copper> copper = wiring_.all();
    const std::vector<LaidRuns> runs = runs_;
    std::vector<std::size_t> others;
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      if (pair != first && runs_[pair].laid > 0) others.push_back(pair);
    }
    for (const std::size_t pair : others) take_up(pair);
    lay_anew(first);
    if (runs_[first].failed >= runs[first].failed) {
      restore(runs, copper);
      return false;
    }
    std::vector<std::size_t> displaced;
    for (const std::size_t pair : others)
      has_room_for(pair, copper) ? put_back(pair, copper) : displaced.push_back(pair);
    for (const std::size_t pair : displaced) lay_anew(pair);
    return true;
  }

  Wiring& wiring_;
  std::vector<DiffPair> pairs_;
  const RouteOptions& options_;
  std::vector<Copper> before_;
  std::vector<LaidRuns> runs_;
};

}  // namespace

std::vector<DiffPair> lay_pairs(Wiring& wiring, std::vector<DiffPair> pairs, const RouteOptions& options) {
  options.report({"laying pairs"});
  return PairContest(wiring, std::move(pairs), options).lay();
}

}  // namespace wb
