// What a wire pays, beyond its length, for where it runs: through pours, past thermal spokes, along the edge.
#pragma once

#include "copper/copper_index.hpp"
#include "model/stop.hpp"
#include "pcb/lattice/profiles.hpp"
#include "route/tolls.hpp"

namespace wb {

struct TerrainCost {
  static constexpr std::uint32_t most_owner = (1 << 20) - 1;
  static constexpr std::int32_t most_toll = (1 << 11) - 1;

  std::uint32_t owner : 20;  // 1 + the net that pays no toll here, or 0.
  std::uint32_t
      is_pour : 1;  // The owner pays only a share of its length too, since the fill may stand in for it.
  std::uint32_t toll : 11;

  Cost cost(int net, Cost plain) const { return owner == net + 1U ? plain >> 2 * is_pour : plain + toll; }
};

class Terrain {
 public:
  // `passable` has what the plan lets wires cross.
  Terrain(const Lattice& lattice, const Profiles& profiles, const CopperIndex& obstacles,
          const std::vector<Item>& passable, const PassPlan& plan, const Stop& stop);

  const TerrainCost* data() const { return ground_.data(); }

 private:
  void add_pours(const Lattice& lattice, const Pcb& pcb, Cost plane_toll);
  void add_spoke_room(const Lattice& lattice, const Pcb& pcb, const Zone& zone, Nanometres track_radius);
  void add_surface_pads(const Lattice& lattice, const Profiles& profiles, const CopperIndex& obstacles);
  void add_toll(Node node, int net, Cost toll);

  ZeroedArray<TerrainCost> ground_;
};

}  // namespace wb
