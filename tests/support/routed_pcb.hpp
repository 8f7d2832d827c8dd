// Routing a circuit board as `run` does.
#pragma once

#include "check/copper_check.hpp"
#include "pcb/route_pcb.hpp"
#include "support/catch.hpp"

namespace wb::test {

// The exact check must have nothing to take out, and must agree with the router on every status.
inline BoardResult routed(const Pcb& pcb, const RouteOptions& options = {.effort = 0.02},
                          const Routing* earlier = nullptr) {
  const auto audit = [&](const std::vector<Copper>& added) {
    std::vector<Rejection> rejections = audit_copper(pcb, added);
    INFO((rejections.empty() ? "" : rejections.front().why));
    CHECK((rejections.empty() || earlier != nullptr));
    return rejections;
  };
  BoardResult result{.routing = route_pcb(pcb, options, audit, earlier)};
  const Routing claimed = result.routing;
  assess_routing(pcb, result.routing);
  for (std::size_t net = 0; net < claimed.nets.size(); ++net) {
    INFO(result.routing.nets[net].diagnosis.message);
    CHECK(result.routing.nets[net].status == claimed.nets[net].status);
  }
  return result;
}

}  // namespace wb::test
