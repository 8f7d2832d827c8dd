// Searching a folder at any depth.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "batch/find/selection.hpp"

namespace wb {

// The ids under `root / folder` that the selection takes, in no order. Links to folders are followed, but not
// in circles. Passes over `out`, and over hidden folders unless `glob` (which may be empty) spells one out.
// Throws RunError if a folder cannot be read.
std::vector<std::string> search_folder(const std::filesystem::path& root, const std::filesystem::path& folder,
                                       const std::filesystem::path& glob, const Selection& selection,
                                       const std::optional<std::filesystem::path>& out);

}  // namespace wb
