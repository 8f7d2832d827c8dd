// The folder that a run or a merge writes, from locking it to marking it finished.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "batch/store/board_files.hpp"
#include "batch/store/descriptor.hpp"
#include "batch/store/run_record.hpp"
#include "judge/summary.hpp"

namespace wb {

// The error of a board for which `store` returned false. It is the one kind of board that may have no result.
inline constexpr std::string_view name_too_long =
    "the name of its result file would be too long; shorten the board's name";

// Every member throws RunError if the folder cannot be written.
class OutputFolder {
 public:
  // Makes and locks the folder, removes the results of boards that are gone, and writes `record` as
  // unfinished, with its `earlier_boards` filled in. The record must outlive this object.
  OutputFolder(ResultFolder folder, RunRecord& record);
  ~OutputFolder() { remove_draft_folders(); }

  const ResultFolder& names() const { return folder_; }

  // Safe from many threads. False if the file system takes no name so long. The board's old files stay
  // until all the new ones are written.
  bool store(const std::string& id, const BoardFiles& files) const;

  // Writes the CSV files, partial unless the record is `finished`, and then the record.
  void close(std::span<const BoardSummary> boards) const;

 private:
  void lock();
  void take_over(const RunRecord& earlier);
  bool is_gone(const std::string& root, const std::string& id) const;
  void remove_result(const std::string& id) const;
  void remove_side_files(const std::string& id, const BoardFiles& successor) const;
  void remove_tables(bool finished) const;
  void remove_draft_folders() const;

  ResultFolder folder_;
  RunRecord& record_;
  Descriptor lock_;
  std::vector<std::filesystem::path> draft_folders_;  // By thread. Each is made at its first use.
  std::ptrdiff_t longest_name_ = PTRDIFF_MAX;
  bool is_reused_ = false;
};

}  // namespace wb
