// Placing names in a picture so that they cover neither pins nor each other, and wires only if they must.
#pragma once

#include <string>
#include <string_view>

#include "model/bit_grid.hpp"

namespace wb::draw {

struct Pixel {
  double x = 0;
  double y = 0;
};

// The parts of a picture that are in use, in squares of a given size.
class Occupancy {
 public:
  Occupancy(Pixel picture_size, double square);

  void take(Pixel low, Pixel high);
  // What reaches outside the picture is not free.
  bool is_free(Pixel low, Pixel high) const;

 private:
  int square_of(double pixels) const { return static_cast<int>(pixels / square_); }

  double square_;
  BitGrid taken_;
};

class Labels {
 public:
  Labels(Pixel picture_size, double font_size);

  // The attributes for an element around the labels.
  std::string style() const;

  void add_pin(Pixel centre, double radius);
  void add_wire(Pixel from, Pixel to, double radius);

  // A `text` element next to the pin, or nothing if there is no room.
  std::string place(std::string_view name, Pixel centre, double radius);

 private:
  double font_size_;
  Occupancy pins_and_labels_;
  Occupancy wires_;
};

}  // namespace wb::draw
