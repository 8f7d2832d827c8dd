#include "draw/labels.hpp"

#include <algorithm>
#include <array>

#include "draw/palette.hpp"

namespace wb::draw {
namespace {

constexpr double square_size = 0.25;  // Of the font's size.

// In order of preference: left, right, above, below, then the corners.
constexpr std::array<Pixel, 8> sides = {
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}};

}  // namespace

Occupancy::Occupancy(Pixel picture_size, double square)
    : square_(square), taken_(square_of(picture_size.y) + 1, square_of(picture_size.x) + 1) {}

void Occupancy::take(Pixel low, Pixel high) {
  const int bottom = std::min(taken_.rows() - 1, square_of(high.y));
  const int right = std::min(taken_.cols() - 1, square_of(high.x));
  for (int row = std::max(0, square_of(low.y)); row <= bottom; ++row) {
    for (int col = std::max(0, square_of(low.x)); col <= right; ++col) taken_.set(row, col);
  }
}

bool Occupancy::is_free(Pixel low, Pixel high) const {
  const int bottom = square_of(high.y);
  const int right = square_of(high.x);
  if (low.x < 0 || low.y < 0 || right >= taken_.cols() || bottom >= taken_.rows()) return false;
  for (int row = square_of(low.y); row <= bottom; ++row) {
    for (int col = square_of(low.x); col <= right; ++col) {
      if (taken_.test(row, col)) return false;
    }
  }
  return true;
}

Labels::Labels(Pixel picture_size, double font_size)
    : font_size_(font_size),
      pins_and_labels_(picture_size, font_size * square_size),
      wires_(pins_and_labels_) {}

std::string Labels::style() const {
  return fmt::format(R"(font-size="{}" text-anchor="middle" fill="{}" stroke="{}" stroke-width="{}" )"
                     R"(stroke-linejoin="round" paint-order="stroke")",
                     rounded(font_size_), palette::text.text(), palette::page.text(),
                     rounded(font_size_ / 4));
}

void Labels::add_pin(Pixel centre, double radius) {
  pins_and_labels_.take({centre.x - radius, centre.y - radius}, {centre.x + radius, centre.y + radius});
}

void Labels::add_wire(Pixel from, Pixel to, double radius) {
  wires_.take({std::min(from.x, to.x) - radius, std::min(from.y, to.y) - radius},
              {std::max(from.x, to.x) + radius, std::max(from.y, to.y) + radius});
}

std::string Labels::place(std::string_view name, Pixel centre, double radius) {
  const std::string text = shortened(name, 24);
  const Pixel half{text_width(text) * font_size_ / 2, font_size_ * 0.45};
  const double away = radius + font_size_ * square_size * 1.1;
  for (const bool over_wires : {false, true}) {
    for (const Pixel side : sides) {
      const Pixel middle{centre.x + side.x * (away + half.x), centre.y + side.y * (away + half.y)};
      const Pixel low{middle.x - half.x, middle.y - half.y};
      const Pixel high{middle.x + half.x, middle.y + half.y};
      if (!pins_and_labels_.is_free(low, high) || (!over_wires && !wires_.is_free(low, high))) continue;
      pins_and_labels_.take(low, high);
      return fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", middle.x, middle.y + font_size_ * 0.35,
                         xml_text(text));
    }
  }
  return "";
}

}  // namespace wb::draw
