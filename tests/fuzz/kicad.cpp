// A KiCad board, its project and its custom rules. Written back with no new wiring, it must be as it was.
#include "formats/kicad/format.hpp"
#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return wb::fuzz::try_reading(data, size, [](std::string_view bytes) {
    const wb::fuzz::TwoFiles files(bytes);
    const wb::fuzz::TwoFiles companions(files.second);
    const auto file = wb::kicad_format().read(files.first, [&](std::string_view extension) {
      return std::optional(std::string(extension == ".kicad_pro" ? companions.first : companions.second));
    });
    wb::fuzz::require(file->read_routed(file->pcb, file->write_routed(file->pcb, {})).altered.empty());
  });
}
