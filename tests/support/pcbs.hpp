// Small circuit boards for tests.
#pragma once

#include <string>

#include "formats/specctra/dsn_reader.hpp"

namespace wb::test {

inline constexpr Nanometres mm = 1'000'000;

// 20 by 10 mm, two layers. Nets A (at y = 3) and B (at y = 7) each join two 1 mm pads on top, at x = 2
// and 18. Each field is added to the end of its section.
struct SmallDsn {
  std::string structure;
  std::string placement;
  std::string library;
  std::string network;
  std::string wiring;

  std::string text() const {
    return "(pcb small (resolution um 10) (unit mm)\n"
           "(structure (layer top) (layer bottom) (boundary (rect pcb 0 0 20 10)) (via v)"
           " (rule (width 0.2) (clearance 0.2)) " +
           structure +
           ")\n"
           "(placement (component pair (place J1 2 5 front 0) (place J2 18 5 front 0)) " +
           placement +
           ")\n"
           "(library (image pair (pin smd 1 0 -2) (pin smd 2 0 2)) (padstack smd (shape (rect top -0.5 -0.5 "
           "0.5 0.5)))"
           " (padstack v (shape (circle signal 0.6))) " +
           library +
           ")\n"
           "(network (net A (pins J1-1 J2-1)) (net B (pins J1-2 J2-2)) " +
           network +
           ")\n"
           "(wiring " +
           wiring + "))\n";
  }
  Pcb pcb() const { return read_dsn(text()).pcb; }
};

}  // namespace wb::test
