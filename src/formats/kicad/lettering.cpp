#include "formats/kicad/lettering.hpp"

#include <algorithm>
#include <cmath>

#include "formats/kicad/stroke_font.hpp"
#include "formats/text/lines.hpp"

namespace wb::kicad {
namespace {

constexpr std::size_t unknown_value_size = 24;  // What is allowed for a variable such as ${FILENAME}.
constexpr std::size_t longest_text = 100'000;

std::string with_values(std::string_view text, const Part* part, const Board& board, int depth = 0) {
  std::string shown;
  for (std::size_t open = text.find("${"); open != std::string_view::npos && shown.size() < longest_text;
       open = text.find("${")) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string_view name = text.substr(open + 2, close - open - 2);
    const Variables& known =
        part != nullptr && part->fields.contains(name) ? part->fields : board.settings.variables;
    const auto found = known.find(name);
    shown += text.substr(0, open);
    shown += found != known.end() && depth < 2
                 ? with_values(found->second, part, board, depth + 1) +
                       (found->second.empty() ? std::string(1, unknown_character) : "")
                 : std::string(unknown_value_size, unknown_character);
    text.remove_prefix(close + 1);
  }
  return shown.append(text);
}

std::string shown_text(Item item, const Part* part, const Board& board) {
  const std::optional<Item> word = find_text_word(item);
  if (!word) item.fail(item.label() + " lacks a text");
  std::string text = text_of(*word);
  if (board.version < since::braced_overbars) {
    for (const auto& [old, current] : {std::pair{"%R", "${REFERENCE}"}, std::pair{"%V", "${VALUE}"}}) {
      const std::size_t at = text.find(old);
      if (part != nullptr && at != std::string::npos) text.replace(at, 2, current);
    }
    // A tilde starts or ends an overbar. The brace makes room for one.
    if (text != "~") std::ranges::replace(text, '~', '{');
  }
  return with_values(text, part, board);
}

TextStyle style_of(Item item) {
  TextStyle style{.size = {1'524'000, 1'524'000}};
  const Item effects = item.find("effects").value_or(item);
  const Item font = effects.find("font").value_or(effects);
  if (const std::optional<Item> size = font.find("size"))
    style.size = {std::max<Nanometres>(point_in(*size).y, 1000),
                  std::max<Nanometres>(point_in(*size).x, 1000)};
  style.pen = style.written_pen = find_size(font, "thickness").value_or(0);
  if (style.pen <= 1) style.pen = style.size.x / (has_flag(font, "bold") ? 5 : 8);
  style.pen = std::min(style.pen, std::min(style.size.x, style.size.y) / 4);
  style.line_spacing = std::clamp(find_number(font, "line_spacing").value_or(1), -100.0, 100.0);
  style.is_italic = has_flag(font, "italic");
  style.is_other_font = !is_one_of(find_text(font, "face"), {"", "KiCad Font"});
  if (const std::optional<Item> justify = effects.find("justify")) {
    style.along = justify->has_word("left") ? 0 : justify->has_word("right") ? 1 : 0.5;
    style.down = justify->has_word("top") ? 0 : justify->has_word("bottom") ? 1 : 0.5;
    style.is_mirrored = justify->has_word("mirror");
  }
  return style;
}

// A footprint's text has its position within the footprint and its angle on the board, and stays upright.
Placement text_placement(Item item, const Part* part) {
  const Item at = item.need("at");
  const Placement own(at);
  if (part == nullptr) return own;
  double degrees = own.degrees();
  if (!at.has_word("unlocked") && !has_flag(item, "unlocked")) {
    while (degrees > 90) degrees -= 180;
    while (degrees <= -90) degrees += 180;
  }
  return {part->placement(own.origin()), degrees};
}

// The outlines of text in another font, which are on the board already.
std::vector<Shape> cached_glyphs(Item item) {
  std::vector<Shape> glyphs;
  for (const Item cache : item.all("render_cache")) {
    for (const Item polygon : cache.all("polygon")) {
      Line outline = points_in(polygon.need("pts"));
      if (!outline.empty()) glyphs.push_back(convex_hull({Shape{std::move(outline), kicad_curve_error}}));
    }
  }
  return glyphs;
}

Shape filled_box(const Box& box, Nanometres radius) { return {corners_of(box), radius, true}; }

}  // namespace

Lettering read_text(Item item, const Part* part, const Board& board) {
  const bool is_field = item.keyword() == "property" || item.keyword() == "fp_text";
  const bool is_hidden = has_flag(item, "hide") || has_flag(item.find("effects").value_or(item), "hide");
  const std::string text = shown_text(item, part, board);
  if (is_field && is_hidden && text != "hide") return {};
  const TextStyle style = style_of(item);
  const Placement placement = text_placement(item, part);

  std::vector<Shape> upright;
  const Placement back({}, -placement.degrees());
  for (const Shape& glyph : cached_glyphs(item))
    upright.push_back(back(moved(glyph, {-placement.origin().x, -placement.origin().y})));
  // Where the font is not installed, KiCad drops those outlines and draws the text in another.
  for (const Box& box : stroke_boxes(text, style)) upright.push_back(filled_box(box, (style.pen + 1) / 2));
  if (upright.empty()) return {};

  // Knockout text is a plate of copper with the letters left out.
  const bool is_knockout = item.need("layer").has_word("knockout");
  const Nanometres border =
      is_knockout ? std::max(style.pen / 2, style.size.y / 9) + 2 * kicad_curve_error : 0;
  Lettering lettering{.whole = placement(filled_box(bounds_of(upright).grown(border), 0))};
  if (is_knockout) return {{lettering.whole}, lettering.whole};
  for (Shape& shape : upright) lettering.words.push_back(placement(std::move(shape)));
  return lettering;
}

Shape read_text_box(Item item, const Part* part, const Board& board) {
  Line corners = item.find("pts") ? points_in(item.need("pts"))
                                  : corners_of({point_in(item.need("start")), point_in(item.need("end"))});
  if (corners.size() < 4) item.fail("a text box has four corners");
  const TextStyle style = style_of(item);
  const Nanometres border = find_size(item.find("stroke").value_or(item), "width").value_or(0);
  Shape box{std::move(corners), (border + 1) / 2, true};
  if (part != nullptr) box = part->placement(std::move(box));
  std::vector<Shape> all = cached_glyphs(item);
  if (!all.empty()) {
    all.push_back(box);
    return convex_hull(all);
  }

  // The text is wrapped, and may still overflow: a long word to the side, and many lines above or below.
  const double first = distance(box.points[0], box.points[1]);
  const double second = distance(box.points[1], box.points[2]);
  const bool is_sideways =
      std::abs(std::remainder(find_number(item, "angle").value_or(0), 180)) == 90 && !item.find("pts");
  const auto margins = static_cast<double>(2 * style.size.y);
  const double width = (is_sideways ? second : first) - margins;
  const double height = (is_sideways ? first : second) - margins;
  const std::string text = shown_text(item, part, board);
  double lines = 0;
  double overflow = 0;
  for (std::string_view rest = text; !rest.empty(); ++lines) {
    double line_start = 0;
    for (const Box& word : stroke_boxes(take_line(rest), {.size = style.size, .along = 0})) {
      overflow = std::max(overflow, static_cast<double>(word.high.x - word.low.x) - width);
      if (static_cast<double>(word.high.x) - line_start <= width) continue;
      line_start = static_cast<double>(word.low.x);
      ++lines;
    }
  }
  overflow = std::max(
      overflow, (1.61 * style.line_spacing * (lines - 1) + 1) * static_cast<double>(style.size.y) - height);
  box.radius += std::llround(std::min<double>(overflow, longest_length));
  return box;
}

}  // namespace wb::kicad
