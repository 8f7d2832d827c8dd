// The keys `route`, `rules`, `costs` and `stitch` of a YAML board that names a circuit board.
#pragma once

#include "formats/board/keys.hpp"
#include "formats/steering/request.hpp"

namespace wb {

// Throws InputError.
SteeringRequest read_steering(const BoardKeys& keys);

}  // namespace wb
