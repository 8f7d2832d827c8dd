#include "pcb/tuning/precedence.hpp"

#include <functional>
#include <set>
#include <tuple>

#include "pcb/finish/finish.hpp"
#include "pcb/pairs/lay_pair.hpp"
#include "pcb/tidy.hpp"
#include "pcb/whole_board.hpp"

namespace wb {

std::optional<Copper> routed_first(const Wiring& wiring, int net, const std::vector<bool>& giving_way,
                                   Nanometres via_cost, const RouteOptions& options) {
  Pcb alone = wiring.pcb();
  alone.steering.via_cost = via_cost;
  std::vector<Copper> fixed = wiring.all();
  for (int other = 0; other < std::ssize(fixed); ++other) {
    alone.nets[other].is_chosen = other == net;
    Copper& copper = fixed[other];
    if (giving_way[other]) {
      std::erase_if(copper.tracks, [](const Track& track) { return !track.is_locked; });
      std::erase_if(copper.vias, [](const Via& via) { return !via.is_locked; });
    }
    copper = other == net ? Copper{} : locked(std::move(copper));
  }
  const Rulebook rules(alone);
  Wiring trial(rules);
  trial.set_all(fixed);
  Survey survey(trial, options.stop);
  route_whole_board(trial, survey, fixed, options, false);
  if (survey.open > 0 || options.stop.requested()) return std::nullopt;
  finish_nets(trial, {net}, fixed, survey, options.stop);
  make_ready_to_write(trial, net);
  return trial.of(net);
}

void clear_the_way(Wiring& wiring, int net) {
  const CopperIndex& board = wiring.index();
  std::set<std::tuple<int, ItemKind, int>, std::greater<>> in_the_way;
  for (const Item& item : wiring_items(wiring.pcb(), net, wiring.of(net))) {
    for (const ItemId id : board.near(bounds(item.shape).grown(board.rules().reach(item)), item.layers)) {
      const Item& other = board[id];
      if (!other.is_new || other.is_locked || other.net == net) continue;
      const std::optional<Limit> limit = board.rules().clearance(item, other);
      if (limit && is_nearer(item.shape, other.shape, limit->value))
        in_the_way.emplace(other.net, other.kind, other.source);
    }
  }
  std::set<int> cut;
  for (const auto& [other, kind, source] : in_the_way) {
    Copper copper = wiring.of(other);
    if (kind == ItemKind::via) {
      copper.vias.erase(copper.vias.begin() + source);
    } else {
      copper.tracks.erase(copper.tracks.begin() + source);
    }
    wiring.set(other, std::move(copper));
    cut.insert(other);
  }
  for (const int other : cut) {
    const Fill fill = fill_net(board, other);
    wiring.set(other, pruned(wiring.pcb(), other, wiring.of(other), fill, fill));
  }
}

}  // namespace wb
