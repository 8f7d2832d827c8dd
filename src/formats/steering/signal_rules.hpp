// The keys of `rules` that concern whole nets: lengths, skew and pairs.
#pragma once

#include <set>
#include <vector>

#include "formats/pcb_format.hpp"
#include "formats/steering/request.hpp"

namespace wb {

// `nets` has the nets of each rule. Throws InputError where those of a pair's rule do not come in pairs.
void ask_signal_rules(PcbFile& file, const std::vector<NetRule>& rules,
                      const std::vector<std::set<int>>& nets);

}  // namespace wb
