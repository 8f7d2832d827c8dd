#include "batch/store/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <set>

#include "batch/run/workers.hpp"
#include "batch/store/files.hpp"
#include "batch/store/stored_run.hpp"
#include "draw/html_report.hpp"
#include "draw/svg.hpp"
#include "formats/pcb_format.hpp"
#include "formats/results/summary_csv.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

void remove_file(const fs::path& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw WriteError(path, last_system_error());
}

void remove_if_signed(const fs::path& path, std::string_view signature) {
  if (peek_file(path).bytes.find(signature) != std::string::npos) remove_file(path);
}

bool has_side_files(const ResultFolder& folder, const std::string& id) {
  return is_there(folder.picture(id)) || std::ranges::any_of(pcb_formats(), [&](const PcbFormat& format) {
           return is_there(folder.path / format.routed_name(id));
         });
}

// A damaged record only means that no result is known to be ours.
std::optional<RunRecord> earlier_record(const ResultFolder& folder) {
  try {
    return read_run_record(folder);
  } catch (const RunError&) {
    return std::nullopt;
  }
}

void clear_up_after_kill(const ResultFolder& folder, const RunRecord& killed) {
  std::set<fs::path> folders = {folder.path};
  for (const std::string& id : killed.boards) folders.insert(folder.result(id).parent_path());
  for (const fs::path& path : folders) remove_temporary_files(path);
}

}  // namespace

OutputFolder::OutputFolder(ResultFolder folder, RunRecord& record)
    : folder_(std::move(folder)), record_(record) {
  if (std::ranges::binary_search(record_.boards, folder_.run_record().stem().string()))
    throw RunError("the result of the board 'run' would overwrite run.json; rename the board");
  lock();
  for (int thread = 0; thread < thread_count(); ++thread)
    draft_folders_.push_back(draft_folder(folder_.path, thread));
  is_reused_ = !fs::is_empty(folder_.path);
  const std::optional<RunRecord> earlier = earlier_record(folder_);
  if (earlier) take_over(*earlier);
  write_run_record(folder_, record_);
  if (earlier) remove_if_signed(folder_.report(), report_signature);

  // The old tables would describe results that are about to change. A baseline is kept to the end.
  std::error_code ignored;
  if (earlier && !(record_.baseline && fs::equivalent(*record_.baseline, folder_.path, ignored)))
    remove_tables(true);
}

// The lock is on the folder itself, so it leaves no file and ends with the process, however that ends.
void OutputFolder::lock() {
  std::error_code error;
  fs::create_directories(folder_.path, error);
  if (error) throw WriteError(folder_.path, error);
  lock_ = Descriptor(::open(folder_.path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) throw WriteError(folder_.path, last_system_error());
  // Some cluster file systems have no locks, which is no reason to refuse the run.
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw RunError("another run is writing to " + folder_.path.string() +
                   "; wait for it, or choose another --out");
}

void OutputFolder::take_over(const RunRecord& earlier) {
  if (!earlier.finished) clear_up_after_kill(folder_, earlier);
  const auto carry_over = [&](const std::string& root, const std::vector<std::string>& ids) {
    for (const std::string& id : ids) {
      if (std::ranges::binary_search(record_.boards, id)) continue;
      is_gone(root, id) ? remove_result(id) : record_.earlier_boards[root].push_back(id);
    }
  };
  carry_over(earlier.root, earlier.boards);
  for (const auto& [root, ids] : earlier.earlier_boards) carry_over(root, ids);
  for (auto& [root, ids] : record_.earlier_boards) std::ranges::sort(ids);
}

// A merge may run on a machine that has none of the boards.
bool OutputFolder::is_gone(const std::string& root, const std::string& id) const {
  return root == record_.root && record_.selection.searches(id) && is_there(root) &&
         !is_there(fs::path(root) / id);
}

// Goes by the files' content, since a user may have put others under these names.
void OutputFolder::remove_result(const std::string& id, const std::string& digest_to_keep) const {
  const std::optional<ResultFile> old = read_result_file(folder_, id);
  if (old && !digest_to_keep.empty() && old->result.digest == digest_to_keep) return;
  remove_if_signed(folder_.picture(id), svg_signature);
  for (const PcbFormat& format : pcb_formats())
    remove_if_signed(folder_.path / format.routed_name(id), format.routed_signature);
  if (old) remove_file(folder_.result(id));
}

void OutputFolder::remove_tables(bool finished) const {
  remove_file(folder_.nets_table(finished));
  remove_file(folder_.boards_table(finished));
}

void OutputFolder::remove_draft_folders() const {
  for (const fs::path& drafts : draft_folders_) ::rmdir(drafts.c_str());
}

bool OutputFolder::store(const std::string& id, const BoardFiles& files) const {
  try {
    // Side files always belong to the result beside them, which is written last.
    if (is_reused_ && has_side_files(folder_, id)) remove_result(id, files.digest);
    const fs::path& drafts = draft_folders_[thread_number() % draft_folders_.size()];
    const auto write = [&](const fs::path& path, FileParts parts) {
      is_reused_ ? update_file(path, parts, drafts) : write_file(path, parts, drafts);
    };
    for (const SideFile& file : files.side_files) write(folder_.path / file.name, {&file.bytes, 1});
    write(folder_.result(id), files.json);
    return true;
  } catch (const WriteError& error) {
    if (error.cause() != std::errc::filename_too_long) throw;
    return false;
  }
}

void OutputFolder::close(std::span<const BoardSummary> boards) const {
  const bool finished = record_.finished;
  for_each_task(2, [&](std::size_t table) {
    table == 0 ? write_file(folder_.nets_table(finished), write_summary_csv(boards))
               : write_file(folder_.boards_table(finished), write_boards_csv(boards));
  });
  remove_tables(!finished);
  remove_draft_folders();
  write_run_record(folder_, record_);
}

}  // namespace wb
