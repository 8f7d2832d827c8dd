// summary.csv, with a row per net, and boards.csv, with a row per board.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "judge/summary.hpp"

namespace wb {

std::string write_summary_csv(std::span<const BoardSummary> boards);
std::string write_boards_csv(std::span<const BoardSummary> boards);

// Sorted by id. Writing them gives the same bytes again. Columns and rows may come in any order, as a
// spreadsheet leaves them. Throws InputError, whose message starts with the file and line: "boards.csv:3: ".
std::vector<BoardSummary> read_summaries(std::string_view summary_csv, std::string_view boards_csv);

}  // namespace wb
