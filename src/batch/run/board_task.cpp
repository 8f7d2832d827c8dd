#include "batch/run/board_task.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "batch/kinds/load.hpp"
#include "batch/run/workers.hpp"
#include "batch/store/files.hpp"
#include "batch/store/stored_run.hpp"
#include "judge/verdict.hpp"

namespace wb {
namespace {

struct InterruptedWhileReading {};

// Once for the result file and the summary, and on all threads.
void store_wire_hashes(Routing& routing) {
  constexpr std::size_t nets_in_a_task = 64;
  const auto store = [&](const tbb::blocked_range<std::size_t>& nets) {
    for (std::size_t net = nets.begin(); net < nets.end(); ++net)
      routing.nets[net].stored_wire_hash = wire_hash(routing.nets[net]);
  };
  const tbb::blocked_range<std::size_t> all(0, routing.nets.size(), nets_in_a_task);
  all.is_divisible() ? tbb::parallel_for(all, store) : store(all);
}

bool is_same_failure(const Failure& one, const Failure& other) {
  return one.kind == other.kind && one.net == other.net && one.message == other.message &&
         one.place.line == other.place.line && one.place.column == other.place.column;
}

class BoardTask {
 public:
  BoardTask(const RunContext& run, const std::string& id) : run_(run), id_(id) {}

  FinishedBoard finish() && {
    const std::optional<Problem> problem = run_.memory.attempt([this](MemoryGate::Claim& claim) {
      const std::unique_ptr<Design> design = load(claim);
      if (!run_.resume || !reuse(*design)) route(*design, claim);
    });
    if (problem) fail(*problem);
    if (files_ && !run_.output.store(id_, *files_)) fail({std::string(name_too_long)});
    return std::move(board_);
  }

 private:
  std::unique_ptr<Design> load(MemoryGate::Claim& claim) const {
    const auto check_interrupt = [this] {
      if (run_.interrupted) throw InterruptedWhileReading{};
    };
    check_interrupt();
    return load_design(run_.boards.path_of(id_),
                       {.edge_clearance = run_.options.edge_clearance,
                        .before_allocating = [&](std::int64_t bytes) { claim.add(bytes); },
                        .while_reading = check_interrupt});
  }

  // The time limit is left out: a result that it stopped has no digest, and it changes no other.
  std::string digest_of(const Design& design) const {
    const RunOptions& options = run_.options;
    const std::string settings =
        fmt::format("{} {} {} {}", program_version(), options.paths, options.effort, options.seed);
    return Digest(design.digest).add(settings).text();
  }

  // The files that belong beside the stored result.
  bool has_whole_companions(const Design& design) const {
    const ResultFolder& folder = run_.output.names();
    try {
      if (!design.has_whole_side_files(folder, id_)) return false;
      return !run_.options.svg || read_file(folder.picture(id_)).ends_with("</svg>\n");
    } catch (const InputError&) {
      return false;
    }
  }

  bool reuse(const Design& design) {
    const ResultFolder& folder = run_.output.names();
    std::optional<ResultFile> stored = read_result_file(folder, id_);
    if (!stored || stored->result.digest != digest_of(design)) return false;
    if (!has_whole_companions(design)) return false;

    const std::vector<Failure> old_failures = std::move(stored->result.failures);
    board_ = {std::move(stored->result), true};
    give_verdict(design);
    if (std::ranges::equal(old_failures, board_.result.failures, is_same_failure)) return true;
    board_.result.routing = read_result(stored->json).result.routing;
    render();
    return true;
  }

  void route(const Design& design, MemoryGate::Claim& claim) {
    // Each thread needs a workspace, so a board that is too large for all of them may still fit with fewer.
    int threads = thread_count();
    while (threads > 1 && design.solving_memory(threads) > claim.limit()) threads /= 2;
    claim.set(design.solving_memory(threads));

    BoardResult& result = board_.result;
    with_fewer_threads(threads,
                       [&] { result = design.solve(run_.options.route_options(&run_.interrupted)); });
    if (result.error) throw InputError(*result.error);
    claim.set(design.writing_memory(result, run_.options.path_style()));
    if (result.routing.stopped == Reason::none) result.digest = digest_of(design);
    give_verdict(design);
    store_wire_hashes(result.routing);
    render();
    files_->side_files = design.side_files(result);
    if (run_.options.svg) files_->side_files.push_back({ResultFolder::picture_name(id_), design.svg(result)});
  }

  void give_verdict(const Design& design) {
    BoardResult& result = board_.result;
    result.id = id_;
    result.failures = design.failures(result, run_.baseline);
  }

  void fail(const Problem& problem) {
    board_ = {{.id = id_, .error = problem}};
    board_.result.failures = judge(board_.result, Expectation{}, run_.baseline);
    render();
  }

  void render() {
    files_ = {board_.result.digest, write_result_in_parts(board_.result, run_.options.path_style())};
  }

  const RunContext& run_;
  const std::string& id_;
  FinishedBoard board_;
  std::optional<BoardFiles> files_;  // Nothing if the folder has them already.
};

}  // namespace

std::optional<FinishedBoard> run_board(const RunContext& run, const std::string& id) {
  if (run.interrupted) return std::nullopt;
  try {
    return BoardTask(run, id).finish();
  } catch (const InterruptedWhileReading&) {
    return std::nullopt;
  }
}

}  // namespace wb
