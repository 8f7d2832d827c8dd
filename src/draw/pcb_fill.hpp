// The copper of a circuit board's zones, as it lies around a routing.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "copper/pcb.hpp"
#include "draw/pcb_projection.hpp"
#include "model/result.hpp"

namespace wb::draw {

// For each layer, elements that take their colour from the group around them. `results` has a result or null
// for each net. Islands are left out, as the CAD tool removes them. Outlines are made coarser to stay within
// `max_bytes`. Empty if that fails, or if the results were stored without their copper.
std::vector<std::string> fill_markup(const Pcb& pcb, const std::vector<const NetResult*>& results,
                                     const Projection& view, std::size_t max_bytes);

}  // namespace wb::draw
