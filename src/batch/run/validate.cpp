#include "batch/run/validate.hpp"

#include "batch/kinds/load.hpp"
#include "batch/run/memory_gate.hpp"
#include "batch/run/workers.hpp"

namespace wb {

std::vector<Remarks> validate_boards(const BoardSet& boards, std::uint64_t memory_limit) {
  MemoryGate memory(memory_limit);
  std::vector<Remarks> all(boards.ids.size());
  for_each_task(all.size(), [&](std::size_t board) {
    Remarks& remarks = all[board];
    remarks.id = boards.ids[board];
    remarks.error = memory.attempt([&](MemoryGate::Claim& claim) {
      const LoadOptions options{.before_allocating = [&](std::int64_t bytes) { claim.add(bytes); }};
      remarks.warnings = load_design(boards.path_of(remarks.id), options)->warnings;
    });
  });
  std::erase_if(all, [](const Remarks& remarks) { return !remarks.error && remarks.warnings.empty(); });
  return all;
}

}  // namespace wb
