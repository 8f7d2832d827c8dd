// Checking one stored result: against itself, against its rows in the CSV files, and against its board.
#pragma once

#include <filesystem>
#include <vector>

#include "batch/design.hpp"
#include "check/fault.hpp"
#include "formats/result_json.hpp"
#include "judge/summary.hpp"

namespace wb {

// "FILE:LINE: MESSAGE", for a stored file that cannot be read.
std::string problem_text(const std::filesystem::path& file, const Problem& problem);

// Whether the board's totals, status and verdict follow from its nets and failures.
std::vector<Fault> check_totals(const StoredResult& stored);

std::vector<Fault> check_listing(const BoardResult& result, const BoardSummary& listed);

// Whether the wires are legal and the figures true. A PCB's copper is read from `session`.
std::vector<Fault> check_wires(const BoardResult& result, const Design& design,
                               const std::filesystem::path& session);

}  // namespace wb
