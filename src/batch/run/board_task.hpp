// One board's way from its file to its stored result.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "batch/find/discovery.hpp"
#include "batch/run/memory_gate.hpp"
#include "batch/run/stages.hpp"
#include "batch/store/output_folder.hpp"
#include "judge/comparison.hpp"

namespace wb {

// What all boards of a run share.
struct RunContext {
  const BoardSet& boards;
  const RunOptions& options;
  const Baseline* baseline;  // Null if there is none.
  bool resume;
  const ResultFolder* keep;  // Null if there is none. `output` itself if they are one folder.
  const OutputFolder& output;
  MemoryGate& memory;
  const std::atomic<bool>& interrupted;
  Stages& stages;
};

struct FinishedBoard {
  BoardResult result;
  bool reused = false;
};

// Nothing if the run was interrupted before the board was read. Throws only if the folder cannot be written.
std::optional<FinishedBoard> run_board(const RunContext& run, const std::string& id);

}  // namespace wb
