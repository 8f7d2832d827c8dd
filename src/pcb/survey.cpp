#include "pcb/survey.hpp"

#include <algorithm>

namespace wb {

Survey::Survey(const Wiring& wiring, const Stop& stop) : plane_counts(wiring.pcb().nets.size()) {
  const Pcb& pcb = wiring.pcb();
  const std::vector<int> nets = nets_to_route(pcb);
  fills = fill_nets(wiring.index(), nets, stop);
  for (const int net : nets) {
    Fill& fill = fills[net];
    const auto others = std::stable_partition(fill.begin(), fill.end(), [&](const FillPiece& piece) {
      return wiring.crosses_planes ? !pcb.layers[piece.layer].carries_wires
                                   : is_plane(pcb, pcb.zones[piece.zone]);
    });
    plane_counts[net] = others - fill.begin();
    std::vector<Island> islands = islands_of(pcb, net, wiring.of(net), fill);
    if (islands.size() < 2) continue;
    open += std::ssize(islands) - 1;
    open_nets.push_back({net, std::move(islands)});
  }
}

}  // namespace wb
