// Loading a board of any kind from its files.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "batch/kinds/design.hpp"
#include "formats/steering/request.hpp"

namespace wb {

struct LoadOptions {
  std::optional<double> edge_clearance;  // In mm. Of this, the board file's and the PCB's, the largest holds.
  // Either may be empty, and may throw to end the loading.
  std::function<void(std::int64_t bytes)> before_allocating;
  std::function<void()> while_reading;
  SteeringOptions steering;
};

// A circuit board if the name has the extension of one, and else a YAML board with the files that it names.
// Throws InputError.
std::unique_ptr<Design> load_design(const std::filesystem::path& path, const LoadOptions& options = {});

// The same from bytes already read. Files that they name are looked for beside `path`.
std::unique_ptr<Design> load_design(std::string_view bytes, const std::filesystem::path& path,
                                    const LoadOptions& options);

}  // namespace wb
