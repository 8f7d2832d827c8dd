// A circuit board, in any of its formats, as `batch` sees it.
#pragma once

#include <map>
#include <memory>

#include "batch/kinds/design.hpp"
#include "formats/pcb_format.hpp"

namespace wb {

struct PcbSource {
  const PcbFormat* format = nullptr;
  std::unique_ptr<PcbFile> file;
  std::map<std::string, std::string> companions;  // Their bytes, by extension.
};

std::unique_ptr<Design> pcb_design(PcbSource source);

}  // namespace wb
