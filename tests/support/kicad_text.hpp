// Small KiCad boards for tests.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/kicad/format.hpp"

namespace wb::test {

// 40 by 30 mm, four layers. Net A has pads on top at (5, 15) and (35, 15); B, USB_P and USB_N have none.
struct SmallKicad {
  std::string items;
  std::optional<std::string> project = "{}";
  std::optional<std::string> rules;
  int version = 20241229;
  std::string setup;
  std::string outline = "(gr_rect (start 0 0) (end 40 30) (layer Edge.Cuts))";

  std::string text() const {
    return "(kicad_pcb (version " + std::to_string(version) +
           ")\n(layers (0 F.Cu signal) (4 In1.Cu power Ground) (6 In2.Cu signal) (2 B.Cu signal) (1 F.Mask "
           "user))\n"
           "(setup " +
           setup + ") (net 0 \"\") (net 1 A) (net 2 B) (net 3 USB_P) (net 4 USB_N)\n" + outline +
           "\n(footprint x (at 5 15) (fp_text reference J1 (at 0 0) (layer F.SilkS))"
           " (pad 1 smd rect (at 0 0) (size 1 1) (layers F.Cu) (net 1 A))"
           " (pad 2 smd rect (at 30 0) (size 1 1) (layers F.Cu) (net 1 A)))\n" +
           items + "\n)\n";
  }

  std::unique_ptr<PcbFile> read(const std::string& bytes) const {
    return kicad_format().read(bytes,
                               [&](std::string_view kind) { return kind == ".kicad_pro" ? project : rules; });
  }
  std::unique_ptr<PcbFile> file() const { return read(text()); }
  Pcb pcb() const { return file()->pcb; }

  Problem problem() const {
    try {
      file();
    } catch (const InputError& error) {
      return error.problem();
    }
    return {"no error"};
  }
};

inline bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace wb::test
