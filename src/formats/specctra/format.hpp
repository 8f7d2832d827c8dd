// Specctra's entry in the table of formats: a design file in, a session file out.
#pragma once

#include "formats/pcb_format.hpp"

namespace wb {

PcbFormat specctra_format();

}  // namespace wb
