// How messages name the things on a board, and places on it.
#pragma once

#include <string>

#include "copper/item.hpp"

namespace wb {

// "(12.700, 3.000)", in mm.
std::string place_text(Point point);

// "pad U1-3", "the track from (1.000, 2.000) on F.Cu"
std::string describe(const Pcb& pcb, const Item& item);
std::string describe_with_net(const Pcb& pcb, const Item& item);

}  // namespace wb
