#include "route/best_of_runs.hpp"

#include <algorithm>
#include <tuple>

#include "model/random.hpp"

namespace wb {
namespace {

auto merit_of(const Routing& routing) {
  const Figures figures = routing.figures();
  return std::tuple(figures.connected, std::ranges::count(routing.nets, Status::routed, &NetResult::status),
                    -figures.cost);
}

}  // namespace

Routing best_of_runs(const RouteOptions& options, const std::function<Routing(const RouteOptions&)>& run) {
  RouteOptions each = options;
  each.effort = std::min(options.effort, 1.0);
  Routing best = run(each);
  Random seeds(options.seed);
  while (each.effort < options.effort && best.stopped == Reason::none) {
    each.effort *= 2;
    each.seed = seeds.next();
    Routing next = run(each);
    const Reason stopped = next.stopped;
    if (merit_of(next) > merit_of(best)) best = std::move(next);
    best.stopped = stopped;
  }
  return best;
}

}  // namespace wb
