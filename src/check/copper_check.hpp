// The exact check of a printed circuit board's copper. It shares no geometry code with the router.
#pragma once

#include <string>
#include <vector>

#include "check/fault.hpp"
#include "copper/pcb.hpp"
#include "model/result.hpp"

namespace wb {

// Makes a router's result fit to be written. Rounds its copper to the board's resolution, removes each wire
// that breaks a rule and what then dangles, and sets every net's figures, status and open connections.
// Length, vias, bends and cost count the new copper only.
void certify_routing(const Pcb& pcb, Routing& routing);

// The rules that the board broke before routing, one line each. A long list is cut, and says so.
std::vector<std::string> input_violations(const Pcb& pcb);

// Every way in which the session's copper is illegal, or the stored figures and statuses are untrue of it.
std::vector<Fault> check_copper(const Pcb& pcb, const Routing& stored, const Session& session);

}  // namespace wb
