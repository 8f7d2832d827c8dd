// A routed KiCad board has the name of its input, so a results folder in the wrong place would destroy that.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wb {

// Throws RunError if a file that these boards' results put in `out` is one that the boards are read from.
void refuse_overwriting_inputs(const std::filesystem::path& root, const std::vector<std::string>& ids,
                               const std::filesystem::path& out);

}  // namespace wb
