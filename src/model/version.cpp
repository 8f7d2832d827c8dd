#include "model/version.hpp"

namespace wb {

std::string_view program_version() { return WIREBATCH_VERSION; }

}  // namespace wb
