// Board YAML. A board that is accepted must keep the promises of `Board`.
#include "formats/board/board_reader.hpp"
#include "fuzz.hpp"

namespace wb::fuzz {
namespace {

void check_promises(const Board& board) {
  require(!board.nets.empty());
  for (const Layer& layer : board.layers)
    require(layer.blocked.rows() == board.rows && layer.blocked.cols() == board.cols);
  for (const Net& net : board.nets) {
    require(net.pins.size() >= 2 && valid_utf8(net.name) == net.name);
    for (const Position& pin : net.pins)
      require(board.contains({pin.row, pin.col, Board::first_layer(pin.layer)}));
  }
  for (const auto& [area, extra] : board.costs.regions)
    require(extra >= 0 && board.contains({area.bottom, area.right, Board::first_layer(area.layer)}));
}

void read(std::string_view bytes) {
  const auto read_file = [](const std::string&) { return std::string("..#\n...\n"); };
  const BoardFile file = read_board(bytes, {read_file, refuse_large});
  if (const auto* board = std::get_if<Board>(&file)) check_promises(*board);
}

}  // namespace
}  // namespace wb::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return wb::fuzz::try_reading(data, size, wb::fuzz::read);
}
