#include "bench/simple_board.hpp"

#include <yaml-cpp/yaml.h>

#include <fstream>
#include <sstream>

namespace wb::bench {
namespace {

Position position_of(const YAML::Node& node) { return {node[0].as<int>() - 1, node[1].as<int>() - 1}; }

// A picture of `.` and obstacles, or a Moving AI map.
void read_picture(std::istream& text, SimpleBoard& board) {
  for (std::string line; std::getline(text, line);) {
    if (line.empty() || line.find(' ') != std::string::npos || line == "map") continue;
    ++board.rows;
    board.cols = static_cast<int>(line.size());
    for (const char mark : line)
      board.blocked.push_back(static_cast<char>(mark != '.' && mark != 'G' && mark != 'S'));
  }
}

}  // namespace

SimpleBoard load_simple_board(const std::filesystem::path& file) {
  const YAML::Node document = YAML::LoadFile(file.string());
  SimpleBoard board;
  if (document["map"]) {
    std::istringstream text(document["map"].as<std::string>());
    read_picture(text, board);
  } else if (document["map_file"]) {
    std::ifstream text(file.parent_path() / document["map_file"].as<std::string>());
    read_picture(text, board);
  } else {
    board.rows = document["rows"].as<int>();
    board.cols = document["cols"].as<int>();
    board.blocked.resize(static_cast<std::size_t>(board.rows) * board.cols);
  }
  for (const auto& obstacle : document["obstacles"])
    board.blocked.at(board.cell_of(position_of(obstacle))) = 1;
  if (document["start"])
    board.nets.push_back({"wire", position_of(document["start"]), position_of(document["end"])});
  for (const auto& net : document["nets"])
    board.nets.push_back(
        {net["name"].as<std::string>(), position_of(net["pins"][0]), position_of(net["pins"][1])});
  return board;
}

}  // namespace wb::bench
