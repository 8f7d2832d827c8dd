#include "batch/store/board_files.hpp"

#include <fmt/core.h>

#include "batch/store/digest.hpp"
#include "batch/store/files.hpp"
#include "judge/summary.hpp"

namespace wb {
namespace {

std::string checksum_line(const std::string& digest) {
  return fmt::format(" \"checksum\": \"{}\"}}\n", digest);
}

// The last key, on a line of its own, is the digest of the lines above it.
void add_checksum(std::vector<std::string>& json) {
  std::string& end = json.back();
  end[end.rfind('}')] = ',';
  end += checksum_line(file_digest(json));
}

std::string last_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

BoardFiles files_of(BoardResult& result, PathStyle paths, std::vector<SideFile> side_files) {
  result.files.clear();
  for (const SideFile& file : side_files)
    result.files.push_back({written_id(last_name(file.name)), file_digest(file.bytes)});
  BoardFiles files{result.digest, write_result_in_parts(result, paths), std::move(side_files)};
  add_checksum(files.json);
  return files;
}

bool matches_its_checksum(std::string_view json) {
  if (json.size() < 2) return false;
  const std::size_t last_line = json.rfind('\n', json.size() - 2) + 1;
  return json.substr(last_line) == checksum_line(file_digest(json.substr(0, last_line)));
}

// A side file is named as its board, with another extension or one more. That part is taken from the id,
// since the list spells out bytes that are not UTF-8.
std::optional<std::string> side_file_name(const std::string& id, const ListedFile& file) {
  if (file.name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) return std::nullopt;
  const std::string board = last_name(id);
  for (const std::string& stem : {board, board.substr(0, board.rfind('.'))}) {
    const std::string written = written_id(stem);
    if (file.name.starts_with(written + '.'))
      return id.substr(0, id.size() - board.size()) + stem + file.name.substr(written.size());
  }
  return std::nullopt;
}

std::optional<SideFile> read_listed_file(const ResultFolder& folder, const std::string& id,
                                         const ListedFile& file) {
  const std::optional<std::string> name = side_file_name(id, file);
  std::optional<std::string> bytes = name ? read_file_if_possible(folder.path / *name) : std::nullopt;
  if (!name || !bytes || file_digest(*bytes) != file.digest) return std::nullopt;
  return SideFile{*name, std::move(*bytes)};
}

}  // namespace wb
