// Placing names in a picture so that they cover neither pins nor each other.
#pragma once

#include <string>
#include <string_view>

#include "model/bit_grid.hpp"

namespace wb::draw {

struct Pixel {
  double x = 0;
  double y = 0;
};

class Labels {
 public:
  Labels(double width, double height, double font_size);

  // The attributes for an element around the labels.
  std::string style() const;

  // Keeps labels off a square.
  void keep_clear(Pixel centre, double radius);

  // A `text` element next to the square, or nothing if there is no room.
  std::string place(std::string_view name, Pixel centre, double radius);

 private:
  bool is_free(Pixel low, Pixel high) const;
  void take(Pixel low, Pixel high);
  int slot(double pixels) const { return static_cast<int>(pixels / slot_size_); }

  double font_size_;
  double slot_size_;
  BitGrid taken_;
};

}  // namespace wb::draw
