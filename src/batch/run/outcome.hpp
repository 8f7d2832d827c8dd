// What a run or a merge has to tell when it ends.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "batch/store/run_record.hpp"
#include "judge/comparison.hpp"
#include "judge/summary.hpp"

namespace wb {

// What there is to say about a board besides its verdict.
struct Remarks {
  std::string id;
  std::optional<Problem> error;
  std::vector<std::string> warnings;
  std::int64_t narrowed = 0;  // The sum over its nets.
};

struct Outcome {
  ResultFolder folder;
  RunRecord record;
  std::filesystem::path root;        // Joined to an id, it gives the path to show.
  std::vector<BoardSummary> boards;  // Sorted by id. An interrupted run lacks those it never started.
  std::vector<Remarks> remarks;      // Sorted by id.
  std::optional<Comparison> comparison;
};

// Keeps what outlasts each board's result, from many threads. No wire is among it.
class Gathering {
 public:
  explicit Gathering(std::size_t boards) : boards_(boards) {}

  void add(std::size_t index, const BoardResult& result);
  void move_into(Outcome& outcome);

 private:
  std::vector<BoardSummary> boards_;
  std::mutex mutex_;
  std::vector<Remarks> remarks_;
};

}  // namespace wb
