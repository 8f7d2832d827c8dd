#include "formats/pcb_format.hpp"

#include <array>

#include "formats/kicad/format.hpp"
#include "formats/specctra/format.hpp"
#include "formats/text/lines.hpp"

namespace wb {

std::span<const PcbFormat> pcb_formats() {
  static const std::array formats{specctra_format(), kicad_format()};
  return formats;
}

const PcbFormat* pcb_format_of(std::string_view name) {
  for (const PcbFormat& format : pcb_formats()) {
    if (has_extension(name, format.extension)) return &format;
  }
  return nullptr;
}

std::string PcbFormat::routed_name(const std::string& id) const {
  return has_extension(id, routed_extension) ? id : id + std::string(routed_extension);
}

std::string PcbFormat::companion_name(const std::string& id, std::string_view companion) const {
  const std::string routed = routed_name(id);
  return routed.substr(0, routed.size() - routed_extension.size()).append(companion);
}

bool has_extension(std::string_view name, std::string_view extension) {
  return name.size() >= extension.size() &&
         is_keyword(name.substr(name.size() - extension.size()), extension);
}

}  // namespace wb
