// Why a connection was left open: whose wires hold the room that it needs.
#pragma once

#include <string>
#include <vector>

#include "route/router.hpp"

namespace wb {

struct Obstruction {
  std::vector<int> nets;                    // Those that the least obstructed way crosses, in order.
  std::vector<Node> contested;              // Where it does.
  std::vector<std::pair<Node, Node>> gaps;  // For each missing connection, the terminals at its ends.
};

// By net. Once `work` is spent, nets get only their gaps.
std::vector<Obstruction> find_obstructions(Router& router, int net_count, std::uint64_t work);

// One line for a net that found no room. `where` names the first contested place.
std::string congestion_message(std::int64_t open, const std::vector<std::string>& blocked_by,
                               const std::string& where);

// One line for a net that routing was stopped short of.
std::string stopped_message(Reason reason);

}  // namespace wb
