// Boards read from text, for tests.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/board.hpp"

namespace wb::test {

using Files = std::map<std::string, std::string>;
using Picture = std::vector<std::string>;

Board parsed(const std::string& text, const Files& files = {});

// "LINE:COLUMN: MESSAGE", or "accepted".
std::string refusal(const std::string& text, const Files& files = {});

// Of '.' and '#'.
Picture picture_of(const Board& board, int layer = 0);

}  // namespace wb::test
