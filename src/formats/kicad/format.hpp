// KiCad's own board files, from version 3 to 10, with their project and custom rules.
#pragma once

#include "formats/pcb_format.hpp"

namespace wb {

PcbFormat kicad_format();

}  // namespace wb
