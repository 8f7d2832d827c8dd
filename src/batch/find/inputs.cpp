#include "batch/find/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <map>
#include <optional>
#include <utility>

#include "batch/store/files.hpp"
#include "formats/board/board_reader.hpp"
#include "formats/pcb_format.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat facts {};
  if (::stat(path.c_str(), &facts) != 0) return std::nullopt;
  return FileIdentity{facts.st_dev, facts.st_ino};
}

// The files that are there already, and that would be replaced by a file of an input's kind.
std::map<FileIdentity, fs::path> files_to_replace(const std::vector<std::string>& ids, const fs::path& out) {
  std::map<FileIdentity, fs::path> files;
  const auto note = [&](const std::string& name) {
    const std::optional<FileIdentity> identity = identity_of(out / name);
    if (identity) files.emplace(*identity, out / name);
    return identity.has_value();
  };
  for (const PcbFormat& format : pcb_formats()) {
    if (format.routed_extension != format.extension) continue;
    for (const std::string& id : ids) {
      if (!note(format.routed_name(id)) && !has_extension(id, format.extension)) continue;
      for (const std::string_view companion : format.companions) note(format.companion_name(id, companion));
    }
  }
  return files;
}

// None for a grid, and for a board that is in error, which reads nothing.
std::optional<fs::path> circuit_board_of(const fs::path& board) {
  if (pcb_format_of(board.native()) != nullptr) return board;
  constexpr std::int64_t largest_reference = 16 << 20;
  const ReadHooks no_grids{.read_file = [](const std::string&) -> std::string { throw InputError("a grid"); },
                           .before_allocating =
                               [](std::int64_t bytes) {
                                 if (bytes > largest_reference) throw InputError("a grid");
                               }};
  try {
    const BoardFile file = read_board(read_file(board, largest_reference), no_grids);
    const auto* const reference = std::get_if<PcbReference>(&file);
    return reference != nullptr ? std::optional(board.parent_path() / reference->file) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void refuse_overwriting_inputs(const fs::path& root, const std::vector<std::string>& ids,
                               const fs::path& out) {
  if (!is_there(out)) return;
  const std::map<FileIdentity, fs::path> replaced = files_to_replace(ids, out);
  if (replaced.empty()) return;
  const auto refuse_if_replaced = [&](const fs::path& input, const std::string& id) {
    const std::optional<FileIdentity> identity = identity_of(input);
    if (!identity || !replaced.contains(*identity)) return;
    throw RunError(
        fmt::format("the results would overwrite {}, which the board '{}' is read from; choose another --out",
                    replaced.at(*identity).lexically_normal().string(), id));
  };
  for (const std::string& id : ids) {
    const std::optional<fs::path> board = circuit_board_of(root / id);
    const PcbFormat* const format = board ? pcb_format_of(board->native()) : nullptr;
    if (!board || format == nullptr) continue;
    refuse_if_replaced(*board, id);
    for (const std::string_view companion : format->companions)
      refuse_if_replaced(fs::path(*board).replace_extension(companion), id);
  }
}

}  // namespace wb
