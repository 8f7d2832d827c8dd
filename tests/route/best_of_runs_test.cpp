#include "route/best_of_runs.hpp"

#include <set>

#include "support/catch.hpp"

using namespace wb;

namespace {

struct Outcome {
  int connected = 0;
  int cost = 0;
  Reason stopped = Reason::none;
};

// Gives the outcomes in turn, and notes what each run was asked for.
struct ScriptedRuns {
  std::vector<Outcome> outcomes;
  std::vector<double> efforts;
  std::set<std::uint64_t> seeds;

  Routing at(double effort) {
    return best_of_runs({.effort = effort, .seed = 7}, [&](const RouteOptions& options) {
      const Outcome outcome = outcomes.at(efforts.size());
      efforts.push_back(options.effort);
      seeds.insert(options.seed);
      const Figures figures{.cost = outcome.cost, .connections = 5, .connected = outcome.connected};
      return Routing{.nets = {NetResult{.figures = figures}}, .stopped = outcome.stopped};
    });
  }
};

}  // namespace

TEST_CASE("an effort up to 1 is one run with the given seed") {
  ScriptedRuns runs{{{5, 10}}};
  runs.at(0.25);
  CHECK(runs.efforts == std::vector{0.25});
  CHECK(runs.seeds == std::set<std::uint64_t>{7});
}

TEST_CASE("a higher effort doubles it, and keeps the most connections at the least cost") {
  ScriptedRuns runs{{{4, 10}, {5, 30}, {5, 20}, {5, 25}}};
  CHECK(runs.at(5).figures().cost == 20);
  CHECK(runs.efforts == std::vector<double>{1, 2, 4, 8});
  CHECK(runs.seeds.size() == 4);
}

TEST_CASE("a run that is cut short ends the series, and does not displace a better one") {
  ScriptedRuns runs{{{5, 10}, {3, 6, Reason::time_limit}}};
  const Routing routing = runs.at(100);
  CHECK(routing.figures().connected == 5);
  CHECK(routing.stopped == Reason::time_limit);
}
