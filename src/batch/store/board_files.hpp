// What is stored for one board. The result lists its side files with their digests and ends in its own, so a
// file that was cut short, edited or written by another run is known without reading its format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "batch/store/result_folder.hpp"
#include "formats/results/result_json.hpp"

namespace wb {

struct BoardFiles {
  std::string digest;             // The result's, of its inputs.
  std::vector<std::string> json;  // In parts.
  std::vector<SideFile> side_files;
};

// Fills in the result's `files`.
BoardFiles files_of(BoardResult& result, PathStyle paths, std::vector<SideFile> side_files = {});

// False also for a result of release 1, which has no checksum.
bool matches_its_checksum(std::string_view json);

// The file's name in the results folder. Nothing if no side file of this board could have the listed name.
std::optional<std::string> side_file_name(const std::string& id, const ListedFile& file);

// Nothing unless the file is there as it was written.
std::optional<SideFile> read_listed_file(const ResultFolder& folder, const std::string& id,
                                         const ListedFile& file);

}  // namespace wb
