#include "batch/store/stored_run.hpp"

#include "batch/store/digest.hpp"
#include "batch/store/files.hpp"
#include "formats/results/summary_csv.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

std::string read_table(const fs::path& path) {
  try {
    return read_file(path, no_size_limit);
  } catch (const InputError& error) {
    throw RunError(path.string() + ": " + error.what());
  }
}

}  // namespace

StoredRun read_stored_run(const ResultFolder& folder) {
  std::error_code ignored;
  if (!fs::is_directory(folder.path, ignored)) throw RunError("there is no folder " + folder.path.string());
  StoredRun run{.record = read_run_record(folder)};
  if (run.record ? !run.record->finished : fs::exists(folder.boards_table(false), ignored))
    throw RunError("the run in " + folder.path.string() + " is unfinished; run it again with --resume");

  const std::string nets = read_table(folder.nets_table());
  const std::string boards = read_table(folder.boards_table());
  run.digest = Digest().add(nets).add(boards).text();
  try {
    run.boards = read_summaries(nets, boards);
  } catch (const InputError& error) {
    throw RunError((folder.path / "").string() + error.what());
  }
  return run;
}

std::optional<ResultFile> read_result_file(const ResultFolder& folder, const std::string& id) {
  try {
    std::string json = read_file(folder.result(id), no_size_limit);
    BoardResult result = read_result_without_paths(json).result;
    if (result.id != written_id(id)) return std::nullopt;
    return ResultFile{std::move(json), std::move(result)};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace wb
