// Other programs' inputs to the text of a board that needs no other file. Both throw InputError.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace wb {

// What the classic wire-routing program asks for at the console: rows and columns, obstacles up to "0 0",
// start and end.
std::string convert_classic(std::string_view bytes);

// A Moving AI scenario, with a net for each of its problems. `read_map` gets the map's name as the scenario
// has it, and returns its bytes or throws InputError.
std::string convert_scenario(std::string_view bytes,
                             const std::function<std::string(const std::string&)>& read_map);

}  // namespace wb
