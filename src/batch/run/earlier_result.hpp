// The result that `--keep` starts a board from.
#pragma once

#include <optional>
#include <string>

#include "batch/kinds/design.hpp"
#include "batch/run/memory_gate.hpp"

namespace wb {

struct EarlierResult {
  std::optional<BoardResult> result;  // Nothing if the board is to be routed afresh.
  std::string digest;                 // Of its wires.
  std::string warning;                // Why a result that is there is of no use.
};

EarlierResult read_earlier_result(const ResultFolder& folder, const std::string& id, const Design& design,
                                  MemoryGate::Claim& claim);

}  // namespace wb
