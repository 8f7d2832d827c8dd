#include "support/reading.hpp"

#include <fmt/core.h>

#include "formats/board/board_reader.hpp"

namespace wb::test {

Board parsed(const std::string& text, const Files& files) {
  const auto read_file = [&](const std::string& name) {
    if (!files.contains(name)) throw InputError("no such file");
    return files.at(name);
  };
  return std::get<Board>(read_board(text, {read_file}));
}

std::string refusal(const std::string& text, const Files& files) {
  try {
    parsed(text, files);
    return "accepted";
  } catch (const InputError& error) {
    const Place place = error.problem().place;
    return fmt::format("{}:{}: {}", place.line, place.column, error.what());
  }
}

Picture picture_of(const Board& board, int layer) {
  Picture picture(board.rows);
  for (int row = 0; row < board.rows; ++row) {
    for (int col = 0; col < board.cols; ++col)
      picture[row] += board.is_blocked({row, col, layer}) ? '#' : '.';
  }
  return picture;
}

}  // namespace wb::test
