// Why a PCB's nets are open: the item and the rule that block, and where.
#pragma once

#include "model/result.hpp"
#include "pcb/repair.hpp"

namespace wb {

// For each of the survey's open nets: its status, reason and diagnosis.
std::vector<NetResult> diagnose(const Wiring& wiring, const Survey& survey, const RepairParams& params,
                                const RouteOptions& options);

}  // namespace wb
