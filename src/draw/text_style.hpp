// How nets are told apart in a terminal: by a letter, and by colour where there is any.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "draw/terminal.hpp"

namespace wb::draw {

// Parameters of the ANSI escape that sets a style. Empty for none.
using TextStyle = std::string_view;

inline constexpr TextStyle faint_style = "90";
inline constexpr TextStyle failure_style = "1;33";

inline TextStyle net_style(std::size_t net) {
  constexpr TextStyle styles[] = {"31", "34", "32", "35", "36", "91", "94", "92", "95", "96"};
  return styles[net % std::size(styles)];
}

inline std::string styled(const Terminal& terminal, TextStyle style, std::string_view text) {
  if (!terminal.colour || style.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", style, text);
}

// Such a board's pins are S and E, as in a picture of it.
inline bool is_one_wire(const Board& board) {
  return board.nets.size() == 1 && board.nets[0].pins.size() == 2;
}

// Letters repeat on a board with more than 52 nets.
inline char net_letter(std::size_t net) {
  net %= 52;
  return static_cast<char>(net < 26 ? 'A' + net : 'a' + net - 26);
}

}  // namespace wb::draw
