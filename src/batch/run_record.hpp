// run.json: what a run was asked to do, and how it went.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "batch/result_folder.hpp"
#include "batch/selection.hpp"

namespace wb {

// The options that shape a run's files or its exit code. Shards must agree on them to be merged.
struct RunOptions {
  std::string paths = "cells";
  std::string fail_on = "any";
  double effort = 1;
  std::uint64_t seed = 1;
  std::optional<double> time_limit;      // Seconds a board.
  std::optional<double> edge_clearance;  // mm.
  double tolerance = 0;                  // Percent.
  bool svg = false;
};

struct RunRecord {
  std::string program_version;
  RunOptions options;
  std::optional<std::string> baseline;  // The folder, as it was given.
  std::string root;                     // Absolute.
  Selection selection;
  bool finished = false;
};

// Nothing if the folder has no run.json. Throws RunError if it cannot be read.
std::optional<RunRecord> read_run_record(const ResultFolder& folder);

}  // namespace wb
