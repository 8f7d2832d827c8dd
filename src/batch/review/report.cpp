#include "batch/review/report.hpp"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <atomic>

#include "batch/kinds/load.hpp"
#include "batch/review/compare_runs.hpp"
#include "batch/run/workers.hpp"
#include "batch/store/files.hpp"
#include "batch/store/stored_run.hpp"
#include "draw/html_report.hpp"
#include "formats/results/result_json.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

// Compressed in the report, so a picture can afford more detail than in a file of its own.
constexpr std::size_t picture_bytes = 6'000'000;
constexpr std::size_t most_warnings = 10;

StoredResult read_stored(const fs::path& folder, const std::string& id) {
  return read_result(read_file(ResultFolder{folder}.result(id), no_size_limit));
}

// A baseline may be no more than its CSV files, so a result that cannot be read is no fault.
std::optional<draw::Picture> baseline_picture(const fs::path& baseline, const std::string& id,
                                              const Design& design) {
  try {
    const StoredResult old = read_stored(baseline, id);
    if (old.paths == PathStyle::none || old.result.error || old.result.kind != design.kind())
      return std::nullopt;
    return design.picture(old.result, picture_bytes);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

struct Draft {
  std::size_t board = 0;
  std::string id;
  bool with_picture = false;
  bool changed = false;
  BoardPage page;
  std::string trouble;  // Why it has no picture, where it should have one.
};

void add_pictures(Draft& draft, const ReportOptions& options) {
  BoardPage& page = draft.page;
  const std::unique_ptr<Design> design = load_design(options.root / draft.id, {.steering = options.steering});
  if (!design->has_shape_of(*page.result)) throw InputError("it has changed since it was routed");
  page.name = design->name;
  page.description = design->description;
  page.failures_alone = design->failures(*page.result, nullptr);
  page.picture = design->picture(*page.result, picture_bytes);
  if (!draft.changed) return;
  std::error_code ignored;
  if (!fs::equivalent(*options.baseline, options.results, ignored))
    page.baseline_picture = baseline_picture(*options.baseline, draft.id, *design);
  if (!page.baseline_picture) page.notes.emplace_back("The baseline holds no wires for this board.");
}

Draft filled(Draft draft, const ReportOptions& options) {
  if (!draft.with_picture) return draft;
  try {
    draft.page.result = read_stored(options.results, draft.id).result;
    if (!draft.page.result->error) add_pictures(draft, options);
  } catch (const InputError& error) {
    draft.trouble =
        fmt::format("cannot use its {} file: {}", draft.page.result ? "board" : "result", error.what());
  } catch (const std::bad_alloc&) {
    draft.trouble = "out of memory";
  }
  if (!draft.trouble.empty()) draft.page.notes.push_back("No picture: " + draft.trouble);
  return draft;
}

// Boards are drawn in parallel, a few at a time, and added in order. Returns warnings.
std::vector<std::string> add_pages(HtmlReport& report, const std::vector<std::string>& ids,
                                   const ReportOptions& options) {
  const std::vector<std::size_t> boards = report.worst_first();
  auto next = boards.begin();
  std::atomic<bool> takes_pictures = true;
  std::vector<std::string> warnings;
  const auto start = [&](tbb::flow_control& flow) {
    if (next == boards.end()) {
      flow.stop();
      return Draft{};
    }
    const std::size_t board = *next++;
    return Draft{board, ids[board], takes_pictures, !report.changes_of(board).empty()};
  };
  const auto fill = [&](Draft draft) { return filled(std::move(draft), options); };
  const auto add = [&](Draft draft) {
    if (!draft.trouble.empty() && report.takes_pictures())
      warnings.push_back(fmt::format("{} has no picture: {}", draft.id, draft.trouble));
    report.add_page(draft.board, std::move(draft.page));
    takes_pictures = report.takes_pictures();
  };
  tbb::parallel_pipeline(thread_count() + 1,
                         tbb::make_filter<void, Draft>(tbb::filter_mode::serial_in_order, start) &
                             tbb::make_filter<Draft, Draft>(tbb::filter_mode::parallel, fill) &
                             tbb::make_filter<Draft, void>(tbb::filter_mode::serial_in_order, add));
  return warnings;
}

// For each of the run's boards, the id as its files have it. The CSV files spell out bytes that are not
// UTF-8.
std::vector<std::string> file_ids(const StoredRun& run) {
  std::vector<std::string> ids;
  ids.reserve(run.boards.size());
  for (const BoardSummary& board : run.boards) ids.push_back(board.id);
  if (!run.record) return ids;
  for (const std::string& id : run.record->boards) {
    if (const BoardSummary* board = find_board(run.boards, id)) ids[board - run.boards.data()] = id;
  }
  return ids;
}

// Where a board's file is given, the root is the nearest folder above it that the ids fit.
fs::path find_root(const std::vector<std::string>& ids, const ReportOptions& options) {
  const auto holds_a_board = [&](const fs::path& root) {
    std::error_code ignored;
    return std::ranges::any_of(
        ids, [&](const std::string& id) { return fs::exists(fs::symlink_status(root / id, ignored)); });
  };
  if (ids.empty() || holds_a_board(options.root)) return options.root;
  if (fs::is_regular_file(options.root)) {
    for (fs::path root = fs::absolute(options.root); root.has_relative_path();) {
      root = root.parent_path();
      if (holds_a_board(root)) return root;
    }
  }
  throw RunError(
      fmt::format("no result in {} is of a board in {}; ids such as '{}' are relative to the run's --root",
                  options.results.string(), options.root.string(), ids.front()));
}

}  // namespace

std::vector<std::string> write_report(ReportOptions options) {
  const ResultFolder folder{options.results};
  const StoredRun run = read_stored_run(folder);
  const std::vector<std::string> ids = file_ids(run);
  options.root = find_root(ids, options);
  if (run.record) options.steering = run.record->options.steering;
  if (options.baseline && !options.comparison)
    options.comparison = compare_runs({*options.baseline}, run, options.tolerance_percent);
  HtmlReport report(run.boards, std::move(options.comparison), {});
  std::vector<std::string> warnings = add_pages(report, ids, options);
  if (warnings.size() > most_warnings) {
    const std::size_t more = warnings.size() - most_warnings;
    warnings.resize(most_warnings);
    warnings.push_back(fmt::format("no picture of {}", counted(more, "more board")));
  }
  write_file(folder.report(), report.finish());
  return warnings;
}

}  // namespace wb
