// Reading back what a finished run left in its folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/store/run_record.hpp"
#include "judge/summary.hpp"

namespace wb {

struct StoredRun {
  std::vector<BoardSummary> boards;  // Sorted by id.
  std::string digest;                // Of the two CSV files.
  std::optional<RunRecord> record;   // The CSV files alone are enough.
};

// Throws RunError if the folder holds no finished run.
StoredRun read_stored_run(const ResultFolder& folder);

struct ResultFile {
  std::string json;
  BoardResult result;  // Without paths.
};

// Nothing unless the folder has a whole result of the board with this id.
std::optional<ResultFile> read_result_file(const ResultFolder& folder, const std::string& id);

}  // namespace wb
