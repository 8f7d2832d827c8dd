#include "draw/labels.hpp"

#include <algorithm>

#include "draw/palette.hpp"

namespace wb::draw {

Labels::Labels(double width, double height, double font_size)
    : font_size_(font_size), slot_size_(font_size / 4), taken_(slot(height) + 1, slot(width) + 1) {}

std::string Labels::style() const {
  return fmt::format(R"(font-size="{}" text-anchor="middle" fill="{}" stroke="{}" stroke-width="{}" )"
                     R"(stroke-linejoin="round" paint-order="stroke")",
                     rounded(font_size_), palette::text.text(), palette::page.text(),
                     rounded(font_size_ / 4));
}

void Labels::keep_clear(Pixel centre, double radius) {
  take({centre.x - radius, centre.y - radius}, {centre.x + radius, centre.y + radius});
}

std::string Labels::place(std::string_view name, Pixel centre, double radius) {
  const std::string text = shortened(name, 24);
  const Pixel half{text_width(text) * font_size_ / 2, font_size_ * 0.45};
  const double away = radius + slot_size_ * 1.1;
  const double above = away + half.y;
  const double beside = away + half.x;
  for (const Pixel offset : {Pixel{0, -above},
                             {0, above},
                             {beside, 0},
                             {-beside, 0},
                             {half.x, -above},
                             {-half.x, -above},
                             {half.x, above},
                             {-half.x, above}}) {
    const Pixel middle{centre.x + offset.x, centre.y + offset.y};
    const Pixel low{middle.x - half.x, middle.y - half.y};
    const Pixel high{middle.x + half.x, middle.y + half.y};
    if (!is_free(low, high)) continue;
    take(low, high);
    return fmt::format(R"(<text x="{}" y="{}">{}</text>)", rounded(middle.x),
                       rounded(middle.y + font_size_ * 0.35), xml_text(text));
  }
  return "";
}

bool Labels::is_free(Pixel low, Pixel high) const {
  if (low.x < 0 || low.y < 0 || slot(high.x) >= taken_.cols() || slot(high.y) >= taken_.rows()) return false;
  for (int row = slot(low.y); row <= slot(high.y); ++row) {
    for (int col = slot(low.x); col <= slot(high.x); ++col) {
      if (taken_.test(row, col)) return false;
    }
  }
  return true;
}

void Labels::take(Pixel low, Pixel high) {
  for (int row = std::max(0, slot(low.y)); row <= std::min(taken_.rows() - 1, slot(high.y)); ++row) {
    for (int col = std::max(0, slot(low.x)); col <= std::min(taken_.cols() - 1, slot(high.x)); ++col)
      taken_.set(row, col);
  }
}

}  // namespace wb::draw
