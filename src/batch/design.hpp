// Loading a board of either kind from its files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "batch/digest.hpp"
#include "geometry/pcb.hpp"
#include "model/board.hpp"

namespace wb {

struct LoadOptions {
  std::optional<double> edge_clearance;  // In mm. Of this, the board file's and the DSN's, the largest holds.
  // Either may be empty, and may throw to end the loading.
  std::function<void(std::int64_t bytes)> before_allocating;
  std::function<void()> while_reading;
};

struct Design {
  std::variant<Board, Pcb> content;
  std::vector<std::string> warnings;
  Digest digest;  // Of all the files read, and of the options that changed what they say.

  const Board* board() const { return std::get_if<Board>(&content); }
  const Pcb* pcb() const { return std::get_if<Pcb>(&content); }
};

// A YAML board with the files that it names, or a Specctra design if the name ends in .dsn. Throws
// InputError.
Design load_design(const std::filesystem::path& path, const LoadOptions& options = {});

// The same from bytes already read. Files that they name are looked for beside `path`.
Design load_design(std::string_view bytes, const std::filesystem::path& path, const LoadOptions& options);

}  // namespace wb
