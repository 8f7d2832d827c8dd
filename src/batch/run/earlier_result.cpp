#include "batch/run/earlier_result.hpp"

#include <fmt/core.h>

#include "batch/store/files.hpp"
#include "judge/summary.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

void require_usable(const StoredResult& stored, const std::string& id, const Design& design) {
  const BoardResult& result = stored.result;
  if (result.id != written_id(id))
    throw InputError(fmt::format("it is the result of '{}'", printable(result.id)));
  if (result.error) throw InputError("the board was in error");
  if (result.kind != design.kind()) throw InputError("it is the result of another kind of board");
  if (stored.paths == PathStyle::none) throw InputError("it was written with --paths none");
  design.require_own_wires(result);
}

// The same for cells and for corners.
std::string digest_of_wires(Routing& routing) {
  Digest digest;
  for (NetResult& net : routing.nets) {
    net.stored_wire_hash = 0;  // The file may have been edited.
    digest.add(net.name).add(std::to_string(wire_hash(net)));
  }
  return digest.text();
}

}  // namespace

EarlierResult read_earlier_result(const ResultFolder& folder, const std::string& id, const Design& design,
                                  MemoryGate::Claim& claim) {
  constexpr std::int64_t bytes_per_file_byte = 4;
  const std::filesystem::path file = folder.result(id);
  if (!design.keeps_wires() || !is_there(file)) return {};
  claim.add(bytes_per_file_byte * peek_file(file).file_size);
  try {
    StoredResult stored = read_result(read_file(file, no_size_limit));
    require_usable(stored, id, design);
    std::string digest = digest_of_wires(stored.result.routing);
    return {std::move(stored.result), std::move(digest)};
  } catch (const InputError& error) {
    return {.warning = "routed afresh, since --keep cannot use " + problem_text(file, error.problem())};
  }
}

}  // namespace wb
