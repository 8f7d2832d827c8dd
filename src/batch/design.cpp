#include "batch/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "batch/files.hpp"
#include "batch/selection.hpp"
#include "formats/board_reader.hpp"
#include "formats/dsn_reader.hpp"
#include "formats/source_text.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

// The syntax tree and the placed copper, for each byte of a DSN file.
constexpr std::int64_t dsn_expansion = 16;

class DesignLoader {
 public:
  DesignLoader(const fs::path& path, const LoadOptions& options) : path_(path), options_(options) {}

  Design load(std::string_view bytes) && {
    design_.digest.add(bytes);
    has_extension(path_.native(), ".dsn") ? load_dsn(bytes) : load_yaml(bytes);
    return std::move(design_);
  }

 private:
  void load_yaml(std::string_view bytes) {
    BoardFile file =
        read_board(bytes, {.read_file = [this](const std::string& name) { return read_beside(name); },
                           .before_allocating = options_.before_allocating,
                           .while_reading = options_.while_reading});
    if (Board* board = std::get_if<Board>(&file)) {
      design_.content = std::move(*board);
    } else {
      load_referenced(std::get<PcbReference>(file));
    }
  }

  void load_referenced(const PcbReference& reference) {
    try {
      load_dsn(read_beside(reference.file));
    } catch (const InputError& error) {
      Problem problem = error.problem();
      const auto [line, column] = std::exchange(problem.place, reference.file_place);
      const std::string inside = line > 0 ? fmt::format(", line {}, column {}", line, column) : "";
      problem.message =
          fmt::format("pcb_file {}{}: {}", quoted_text(reference.file), inside, problem.message);
      throw InputError(problem);
    }
    std::get<Pcb>(design_.content).expect = reference.expect;
    keep_from_edge(reference.edge_clearance);
  }

  void load_dsn(std::string_view bytes) {
    if (options_.before_allocating) options_.before_allocating(dsn_expansion * std::ssize(bytes));
    DsnFile file = read_dsn(bytes);
    design_.content = std::move(file.pcb);
    design_.warnings = std::move(file.warnings);
    keep_from_edge(options_.edge_clearance);
  }

  void keep_from_edge(std::optional<double> millimetres) {
    Nanometres& clearance = std::get<Pcb>(design_.content).edge_clearance;
    clearance = std::max<Nanometres>(clearance, std::llround(millimetres.value_or(0) * 1e6));
    design_.digest.add(std::to_string(clearance));
  }

  std::string read_beside(const std::string& name) {
    std::string bytes = read_file(path_.parent_path() / name, limits::file_bytes, options_.before_allocating);
    design_.digest.add(bytes);
    return bytes;
  }

  const fs::path& path_;
  const LoadOptions& options_;
  Design design_;
};

}  // namespace

Design load_design(const fs::path& path, const LoadOptions& options) {
  return load_design(read_file(path, limits::file_bytes, options.before_allocating), path, options);
}

Design load_design(std::string_view bytes, const fs::path& path, const LoadOptions& options) {
  return DesignLoader(path, options).load(bytes);
}

}  // namespace wb
