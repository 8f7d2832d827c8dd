#include "route/netlist_router.hpp"

#include "grid/grid_fabric.hpp"
#include "grid/grid_jobs.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

using namespace wb;
using namespace wb::test;

namespace {

// The wires that the drawn board gets if its first net starts with a wire through the given cells.
std::pair<std::vector<Wire>, Wire> completed(const std::vector<std::string>& picture,
                                             const std::vector<Position>& cells) {
  const Board board = drawn_board(picture);
  const GridFabric fabric(board);
  TreeBuilder builder(fabric, {});
  Netlist netlist;
  for (int net = 0; net < std::ssize(board.nets); ++net) {
    const Job job = job_for_net(fabric, net);
    Wire wire;
    builder.connect(job, wire, {});
    netlist.add_pieces(job, wire, builder);
  }
  std::vector<Wire> given(netlist.jobs.size());
  Branch& branch = given[0].branches.emplace_back();
  for (const Position& cell : cells) branch.push_back(fabric.node(cell));
  Layout layout(fabric, netlist.jobs, netlist.alone);
  Router router(layout, builder, {});
  complete_netlist(router, {.connecting_work = 100'000, .recovery_work = 100'000}, given);
  CHECK(layout.score().open == 0);
  return {layout.wires(), given[0]};
}

const std::vector<Position> detour{{0, 0}, {1, 0}, {1, 1}, {1, 2}, {0, 2}};

}  // namespace

TEST_CASE("a given wire stays although a shorter one exists") {
  const auto [wires, given] = completed({"a.a", "...", "b.b"}, detour);
  CHECK(holds_all_of(wires[0], given));
  CHECK(wires[0].cost == 4 * step_cost);
}

TEST_CASE("a given wire moves if an open connection needs its room") {
  const auto [wires, given] = completed({"a.a", "...", "b#b"}, detour);
  CHECK(wires[0].cost == 2 * step_cost);
}
