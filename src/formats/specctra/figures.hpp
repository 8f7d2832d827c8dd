// Lengths and shapes as Specctra files write them.
#pragma once

#include <optional>
#include <vector>

#include "copper/resolution.hpp"
#include "copper/shape.hpp"
#include "formats/specctra/syntax.hpp"

namespace wb::specctra {

// What the number 1 stands for.
struct Unit {
  double nanometres = 25.4e6;

  // A section may have a (unit ...) of its own, or a (resolution ...) that implies one.
  Unit within(const List& section) const;

  Nanometres coordinate(const Word& word) const;
  Nanometres size(const Word& word) const;  // Not negative.
  Point point(const List& list, std::size_t first_word) const;
  std::vector<Point> points(const List& list, std::size_t first_word) const;
};

Resolution read_resolution(const List& resolution);

// A circle, rectangle, polygon, path or arc on a named layer.
struct Figure {
  const Word* layer = nullptr;
  Shape shape;
  Nanometres width = 0;  // Of the pen. The shape's radius is half of it, rounded.
};

std::vector<Figure> figures_in(const List& parent, Unit unit);
Figure figure_in(const List& parent, Unit unit);  // The first; none is an error.

// The edge of a circle or a polygon, or a path taken as one.
std::vector<Point> ring_of(const Shape& shape);
std::vector<Point> corners_of(const Box& box);
bool encloses(const Box& outer, const Box& inner);

// Anticlockwise about the origin.
Point rotated(Point point, double degrees);

}  // namespace wb::specctra
