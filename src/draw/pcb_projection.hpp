// From a circuit board's nanometres to a picture's pixels.
#pragma once

#include <string>
#include <vector>

#include "copper/pcb.hpp"
#include "draw/labels.hpp"
#include "draw/picture.hpp"

namespace wb::draw {

// Of its centre and all its copper.
Box bounds_of(const Pad& pad);

// The whole board, the way up that its CAD tool shows it.
class Projection {
 public:
  explicit Projection(const Pcb& pcb);

  double length(Nanometres size) const;
  Pixel at(Point point) const;
  Pixel size() const;
  MillimetreScale millimetres() const;

  // Path data.
  std::string line(const std::vector<Point>& points) const;
  std::string rings(const std::vector<std::vector<Point>>& rings) const;

  // It takes its fill and stroke colour from the group around it, whose stroke has no width.
  std::string element(const Shape& shape) const;

 private:
  Box box_;
  double scale_;
  bool y_grows_down_;
};

}  // namespace wb::draw
