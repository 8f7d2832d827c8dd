// Specctra session files (SES), which carry a routing back to the CAD tool.
#pragma once

#include <string>
#include <string_view>

#include "copper/pcb.hpp"
#include "model/result.hpp"

namespace wb {

// How every session file of this program starts.
inline constexpr std::string_view ses_signature = "(session wirebatch";

// Holds the board's own wiring too, because importing a session replaces a board's tracks. Locked wiring is
// left out: an importer keeps that, and would have it twice.
std::string write_ses(const Pcb& pcb, const Routing& routing);

// Throws InputError at the first fault, such as a net, layer or via that the board does not have.
Session read_ses(std::string_view bytes, const Pcb& pcb);

}  // namespace wb
