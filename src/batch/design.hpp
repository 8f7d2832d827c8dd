// Loading a board of either kind from its files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geometry/pcb.hpp"
#include "model/board.hpp"

namespace wb {

struct LoadOptions {
  std::optional<double> edge_clearance;  // In mm, for a PCB whose board file gives none.
};

struct Design {
  std::variant<Board, Pcb> content;
  std::vector<std::string> warnings;

  const Board* board() const { return std::get_if<Board>(&content); }
  const Pcb* pcb() const { return std::get_if<Pcb>(&content); }
};

// A YAML board with the files that it names, or a Specctra design if the name ends in .dsn. Throws
// InputError.
Design load_design(const std::filesystem::path& path, const LoadOptions& options = {});

// The same from bytes already read. Files that they name are looked for beside `path`.
Design load_design(std::string bytes, const std::filesystem::path& path, const LoadOptions& options);

}  // namespace wb
