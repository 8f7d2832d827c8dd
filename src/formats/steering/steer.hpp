// Changes a circuit board that has been read as the user asks.
#pragma once

#include "formats/pcb_format.hpp"
#include "formats/steering/request.hpp"

namespace wb {

// Throws InputError for a glob that matches no net, and for a layer that the board lacks.
void steer(PcbFile& file, const SteeringRequest& request);

}  // namespace wb
