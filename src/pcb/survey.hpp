// What is still open on a board, with its zones filled around the wiring as it stands.
#pragma once

#include "pcb/islands.hpp"
#include "pcb/wiring.hpp"

namespace wb {

struct Survey {
  Survey(const Wiring& wiring, const Stop& stop);
  Survey(Survey&&) = default;  // The islands point into the fill, so it cannot be copied.
  Survey& operator=(Survey&&) = default;

  // The net's pieces of the fill, and of those the ones in planes that wires keep out of.
  std::span<const FillPiece> fill_of(int net) const { return fills[net]; }
  std::span<const FillPiece> planes_of(int net) const {
    return std::span(fills[net]).first(plane_counts[net]);
  }

  std::vector<Fill> fills;
  std::vector<std::size_t> plane_counts;
  std::vector<OpenNet> open_nets;
  std::int64_t open = 0;  // Connections.
};

}  // namespace wb
