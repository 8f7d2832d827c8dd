// The parts of a circuit board's picture: their colours, the order that they lie in, and their legend.
#pragma once

#include <string>
#include <vector>

#include "copper/pcb.hpp"
#include "draw/picture.hpp"

namespace wb::draw {

// Each member holds SVG elements that have no colour of their own.
struct LayerMarkup {
  std::string planes;  // The zones' outlines.
  std::string fills;
  std::string keepouts;
  std::string drawings;
  std::string texts;
  std::string kept_tracks;
  std::string tracks;
  std::string pads;
  std::string names;
};

struct PcbMarkup {
  std::vector<LayerMarkup> layers;
  std::string outline;  // Path data.
  std::string other_edges;
  std::string through_pads;
  std::string plated_holes;
  std::string bare_holes;
  std::string vias;
  std::string names;
  std::string open_connections;
  std::string trouble;
};

// Seen from the top: the bottom layer is painted first.
std::string stacked(const Pcb& pcb, const PcbMarkup& parts);

std::vector<LegendKey> legend_of(const Pcb& pcb, const PcbMarkup& parts);

}  // namespace wb::draw
