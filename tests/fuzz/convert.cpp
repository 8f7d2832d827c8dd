// The classic console input, or a scenario and its map. What they convert to must be a board.
#include "formats/board/convert.hpp"

#include "formats/board/board_reader.hpp"
#include "fuzz.hpp"

namespace wb::fuzz {
namespace {

void read(std::string_view bytes) {
  const TwoFiles files(bytes);
  const auto read_map = [&](const std::string&) { return std::string(files.second); };
  const std::string board =
      files.second.empty() ? convert_classic(bytes) : convert_scenario(files.first, read_map);
  try {
    read_board(board, {.before_allocating = refuse_large});
  } catch (const InputError& error) {
    require(error.problem().place.line == 0);  // Only the refusal of a large grid has no place.
  }
}

}  // namespace
}  // namespace wb::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return wb::fuzz::try_reading(data, size, wb::fuzz::read);
}
