// Stored results: a board's JSON, or summary.csv and boards.csv. What is read must be fit to write again.
#include "formats/results/result_json.hpp"
#include "formats/results/summary_csv.hpp"
#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return wb::fuzz::try_reading(data, size, [](std::string_view bytes) {
    const wb::fuzz::TwoFiles files(bytes);
    if (files.second.empty()) {
      wb::write_result_in_parts(wb::read_result(bytes).result, wb::PathStyle::corners);
      return;
    }
    const auto boards = wb::read_summaries(files.first, files.second);
    wb::write_summary_csv(boards);
    wb::write_boards_csv(boards);
  });
}
