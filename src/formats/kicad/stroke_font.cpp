#include "formats/kicad/stroke_font.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "formats/kicad/syntax.hpp"
#include "formats/text/lines.hpp"

namespace wb::kicad {
namespace {

// The measures here were taken from text that KiCad 10 laid out. Their unit is 1/21 of the text's size.
constexpr double units_per_size = 21;
constexpr double first_line_height = 1.17 * units_per_size;
constexpr double line_pitch = 1.61 * units_per_size;
constexpr double baseline = 22;  // Below the top of the line.
constexpr double italic_slant = 0.125;
constexpr double measuring_slack = 0.1;

struct Glyph {
  int advance = 0;
  int left = 0;
  int right = 0;
  int above = 0;  // The baseline.
  int below = 0;
};

// From the space to the tilde.
constexpr std::array<Glyph, 95> ascii_glyphs{
    {{16, 0, 0, 0, 0},    {10, 4, 6, 21, 0},   {16, 4, 12, 21, -17}, {21, 2, 19, 23, 4},
     {20, 4, 16, 24, 3},  {24, 4, 20, 21, 0},  {26, 5, 22, 21, 0},   {10, 4, 6, 21, -17},
     {14, 5, 11, 24, 8},  {14, 3, 9, 24, 8},   {16, 3, 13, 21, -12}, {26, 5, 21, 16, 0},
     {10, 4, 6, 1, 3},    {26, 5, 21, 8, -8},  {10, 4, 6, 2, 0},     {22, 2, 20, 22, 5},
     {20, 4, 16, 21, 0},  {20, 4, 16, 21, 0},  {20, 3, 16, 21, 0},   {20, 3, 16, 21, 0},
     {20, 4, 17, 22, 0},  {20, 4, 16, 21, 0},  {20, 4, 16, 21, 0},   {20, 3, 17, 21, 0},
     {20, 4, 16, 21, 0},  {20, 4, 16, 21, 0},  {10, 4, 6, 13, 0},    {10, 4, 6, 13, 3},
     {26, 5, 21, 14, -2}, {26, 5, 21, 11, -5}, {26, 5, 21, 14, -2},  {18, 4, 14, 21, 0},
     {27, 4, 23, 17, 3},  {18, 2, 16, 21, 0},  {21, 5, 17, 21, 0},   {21, 4, 17, 21, 0},
     {21, 5, 17, 21, 0},  {19, 5, 15, 21, 0},  {18, 5, 15, 21, 0},   {21, 4, 17, 21, 0},
     {22, 5, 17, 21, 0},  {10, 5, 5, 21, 0},   {16, 3, 11, 21, 0},   {21, 5, 17, 21, 0},
     {17, 5, 15, 21, 0},  {24, 5, 19, 21, 0},  {22, 5, 17, 21, 0},   {22, 4, 18, 21, 0},
     {21, 5, 17, 21, 0},  {22, 4, 19, 21, 2},  {21, 5, 17, 21, 0},   {20, 4, 16, 21, 0},
     {16, 2, 14, 21, 0},  {22, 5, 17, 21, 0},  {18, 2, 16, 21, 0},   {24, 3, 21, 21, 0},
     {20, 3, 17, 21, 0},  {18, 2, 16, 21, 0},  {20, 3, 17, 21, 0},   {14, 6, 11, 23, 7},
     {14, -2, 16, 23, 4}, {14, 3, 8, 23, 7},   {12, 2, 10, 22, -19}, {16, 0, 16, -2, 2},
     {8, 2, 5, 22, -19},  {19, 4, 14, 14, 0},  {19, 5, 15, 21, 0},   {18, 4, 14, 14, 0},
     {19, 4, 14, 21, 0},  {18, 4, 14, 14, 0},  {12, 2, 10, 21, 0},   {19, 4, 14, 14, 7},
     {19, 5, 14, 21, 0},  {10, 4, 6, 21, 0},   {10, 1, 6, 21, 7},    {17, 5, 13, 21, 0},
     {11, 5, 8, 21, 0},   {28, 5, 23, 14, 0},  {19, 5, 14, 14, 0},   {19, 4, 15, 14, 0},
     {19, 5, 15, 14, 7},  {19, 4, 14, 14, 7},  {13, 5, 11, 14, 0},   {17, 4, 13, 14, 0},
     {12, 2, 10, 21, 0},  {19, 5, 14, 14, 0},  {16, 3, 13, 14, 0},   {22, 3, 19, 14, 0},
     {17, 3, 14, 14, 0},  {16, 3, 13, 14, 7},  {17, 3, 14, 14, 0},   {14, 4, 11, 24, 8},
     {20, 10, 10, 23, 7}, {14, 3, 10, 24, 8},  {15, 2, 12, 10, -8}}};

// The most that any character near this one takes.
Glyph widest_glyph(std::uint32_t code) {
  if (code == '\t') return {100, 0, 100, 0, 0};
  if (code >= 0xa0 && code < 0x100) return {36, 0, 36, 29, 8};
  if (code >= 0x100 && code < 0x530) return {48, -13, 49, 34, 11};
  if (code >= 0x3000 && code < 0xa000) return {31, 0, 37, 27, 9};
  return {58, -13, 75, 34, 13};
}

struct Extent {
  double left = 0;
  double right = 0;
  double above = 0;
  double below = 0;

  void add(const Extent& other) {
    *this = {std::min(left, other.left), std::max(right, other.right), std::max(above, other.above),
             std::max(below, other.below)};
  }
};

struct SetLine {
  std::vector<Extent> words;
  double width = 0;
  bool is_exact = true;  // If not, the line is at most this wide.
};

SetLine set_line(std::string_view text, bool is_other_font) {
  SetLine line;
  // Overbars, and raised and lowered text, make a line taller and no wider than its characters are.
  const bool has_markup = text.find('{') != std::string_view::npos;
  bool starts_word = true;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    const std::uint32_t code = utf8::unchecked::next(at);
    const bool is_known = code >= ' ' && code <= '~';
    Glyph glyph = is_known ? ascii_glyphs[code - ' '] : widest_glyph(code);
    // Enough for DejaVu Sans Bold, a wide font that stands in for missing ones.
    if (is_other_font)
      glyph = {glyph.advance * 27 / 20 + 1, -2, glyph.advance * 27 / 20 + 3, std::max(glyph.above, 26),
               std::max(glyph.below, 8)};
    if (has_markup)
      glyph = {glyph.advance, std::min(glyph.left, 0), std::max(glyph.right, glyph.advance), 34, 13};
    line.is_exact &= is_known && !has_markup && !is_other_font;
    const Extent extent{line.width + glyph.left, line.width + glyph.right, 1.0 * glyph.above,
                        1.0 * glyph.below};
    line.width += glyph.advance;
    if (code != ' ' || has_markup) starts_word ? line.words.push_back(extent) : line.words.back().add(extent);
    starts_word = code == ' ' && !has_markup;
  }
  if (line.is_exact || line.words.empty()) return line;
  Extent whole{0, line.width, 0, 0};
  for (const Extent& word : line.words) whole.add(word);
  line.words = {whole};
  return line;
}

Nanometres within_reach(double length) {
  return std::llround(std::clamp<double>(length, -longest_length, longest_length));
}

}  // namespace

std::vector<Box> stroke_boxes(std::string_view text, const TextStyle& style) {
  std::vector<SetLine> lines;
  while (!text.empty()) lines.push_back(set_line(take_line(text), style.is_other_font));
  const double unit_x = static_cast<double>(style.size.x) / units_per_size * (style.is_mirrored ? -1 : 1);
  const double unit_y = static_cast<double>(style.size.y) / units_per_size;
  const auto pen = static_cast<double>(style.written_pen);
  // The pen's width moves text away from the side that it is justified to, and a little upward.
  const double shift = pen / 1.52 * (1 - 2 * style.along) * (style.is_mirrored ? -1 : 1);
  const double pitch = line_pitch * style.line_spacing;
  double base = baseline - style.down * (first_line_height + pitch * (static_cast<double>(lines.size()) - 1));
  const double slant = style.is_italic ? italic_slant * unit_y / std::abs(unit_x) : 0;

  std::vector<Box> boxes;
  for (const SetLine& line : lines) {
    const auto place = [&](double x, double y) {
      return Point{within_reach((x - style.along * line.width) * unit_x + shift),
                   within_reach((base + y) * unit_y - 0.052 * pen)};
    };
    for (const Extent& word : line.words) {
      boxes.push_back(bounds(
          {{place(word.left - slant * (word.below + 1) - measuring_slack, -word.above - measuring_slack),
            place(word.right + slant * word.above + measuring_slack, word.below + measuring_slack)}}));
    }
    base += pitch;
  }
  return boxes;
}

}  // namespace wb::kicad
