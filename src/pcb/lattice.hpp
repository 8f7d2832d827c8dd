// The grid that is laid over a PCB.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "copper/item.hpp"
#include "search/weighted_search.hpp"

namespace wb {

// Kept beyond every rule, so that the CAD tool's rounding agrees.
inline constexpr Nanometres safety_margin = 2000;

// The eight directions of a track, counter-clockwise from the right.
struct Step {
  int cols;
  int rows;
};
inline constexpr std::array<Step, 8> steps{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

// Each crossing has a node for each layer that carries wires, and one more for a via. Rows run upward.
struct Lattice {
  Point origin;
  Nanometres pitch = 0;
  int rows = 0;
  int cols = 0;
  int border = 0;           // Rows and columns outside the board, so that no wire's reach leaves the lattice.
  std::vector<int> layers;  // For each level but the vias', the board's layer.

  int via_level() const { return static_cast<int>(layers.size()); }
  Node levels() const { return static_cast<Node>(layers.size()) + 1; }
  std::size_t node_count() const { return std::size_t{levels()} * rows * cols; }
  int level_of(int layer) const;  // -1 if the layer carries no wires.

  Node node(const Position& at) const { return (at.row * cols + at.col) * levels() + at.layer; }
  Position position(Node node) const {
    const Node crossing = node / levels();
    return {static_cast<int>(crossing / cols), static_cast<int>(crossing % cols),
            static_cast<int>(node % levels())};
  }
  int offset(Step step) const { return (step.rows * cols + step.cols) * static_cast<int>(levels()); }
  Point point(const Position& at) const { return {origin.x + at.col * pitch, origin.y + at.row * pitch}; }

  // Calls `visit` with each position of the level that is in the box and not in the border.
  template <typename Visit>
  void for_each_in(const Box& box, int level, Visit visit) const {
    const auto first = [&](Nanometres from) {
      return static_cast<int>(std::clamp<Nanometres>((from + pitch - 1) / pitch, border, rows + cols));
    };
    const auto last = [&](Nanometres to, int count) {
      return static_cast<int>(std::clamp<Nanometres>(to / pitch, 0, count - 1 - border));
    };
    const int first_col = first(box.low.x - origin.x);
    const int last_col = last(box.high.x - origin.x, cols);
    for (int row = first(box.low.y - origin.y), last_row = last(box.high.y - origin.y, rows); row <= last_row;
         ++row) {
      for (int col = first_col; col <= last_col; ++col) visit(Position{row, col, level});
    }
  }

  // Calls `on_node(position, gap)` for each node closer to the shape than `need`, and `on_edge(position,
  // direction)` for each edge that comes that close between two nodes that do not, from its nearer end.
  template <typename OnNode, typename OnEdge>
  void for_each_near(const Shape& shape, Nanometres need, int level, OnNode on_node, OnEdge on_edge) const {
    const auto least = static_cast<double>(need);
    // Seen from a corner, the middle of a diagonal edge is nearer than its ends by at most this.
    const double sag = std::sqrt(least * least + 0.5 * static_cast<double>(pitch * pitch)) - least;
    for_each_in(bounds(shape).grown(need + pitch), level, [&](const Position& at) {
      const Point here = point(at);
      const double apart = gap(here, shape);
      if (apart < least) return on_node(at, apart);
      if (apart > least + sag || level == via_level()) return;
      for (Heading heading = 0; heading < steps.size(); ++heading) {
        const Point there{here.x + steps[heading].cols * pitch, here.y + steps[heading].rows * pitch};
        if (gap(there, shape) >= apart && gap(here, there, shape) < least) on_edge(at, heading);
      }
    });
  }
};

// The lattices to try in turn: one that suits the board's rules, then finer ones as far as memory allows.
std::vector<Lattice> lattices_for(const Pcb& pcb, std::size_t profile_count);

Box board_bounds(const Pcb& pcb);

}  // namespace wb
