#include "formats/kicad/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace wb::kicad {
namespace {

constexpr Nanometres default_line_width = 100'000;

// Without "gr_" or "fp_".
std::string_view figure_kind(std::string_view keyword) {
  return keyword.starts_with("gr_") || keyword.starts_with("fp_") ? keyword.substr(3) : "";
}

// Hatching counts as a fill. Old files say nothing, and there it follows from the kind and the width.
bool is_filled(Item item, std::string_view kind, Nanometres width) {
  if (!is_one_of(kind, {"rect", "circle", "poly"})) return false;
  const std::optional<Item> fill = item.find("fill");
  if (!fill) return kind == "poly" || width == 0;
  const Item choice = fill->find("type").value_or(*fill);
  return !choice.has_word("no") && !choice.has_word("none");
}

Line rectangle_path(Item item) {
  const Box box = bounds({{point_in(item.need("start")), point_in(item.need("end"))}});
  const Nanometres radius = std::min(
      {find_size(item, "radius").value_or(0), (box.high.x - box.low.x) / 2, (box.high.y - box.low.y) / 2});
  if (radius == 0) return corners_of(box);
  const Line centres = corners_of(box.grown(-radius));
  const std::array<Point, 4> starts{{{-radius, 0}, {0, -radius}, {radius, 0}, {0, radius}}};
  Line path;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Line arc = arc_about(centres[i], {centres[i].x + starts[i].x, centres[i].y + starts[i].y}, 90);
    path.insert(path.end(), arc.begin(), arc.end());
  }
  return path;
}

Point circle_centre(Item item) {
  return point_in(item.find("start") ? item.need("start") : item.need("center"));
}

Line figure_path(Item item, std::string_view kind) {
  if (kind == "rect") return rectangle_path(item);
  if (kind == "poly") return points_in(item.need("pts"));
  if (kind == "curve") {
    const Line controls = points_in(item.need("pts"));
    if (controls.size() != 4) item.fail("a curve has four points");
    return bezier(controls);
  }
  const Point end = point_in(item.need("end"));
  if (kind == "line") return {point_in(item.need("start")), end};
  if (kind == "circle") return arc_about(circle_centre(item), end, 360);
  if (const std::optional<Item> middle = item.find("mid"))
    return arc_through(point_in(item.need("start")), point_in(*middle), end);
  // Before KiCad 6, `start` is the centre and `end` the start.
  return arc_about(circle_centre(item), end, number_of(item.need("angle").word(0, "a number")));
}

}  // namespace

bool is_figure(std::string_view keyword) {
  return is_one_of(figure_kind(keyword), {"line", "arc", "circle", "rect", "poly", "curve"});
}

std::optional<Figure> read_figure(Item item, const Placement& placement) {
  const std::string_view kind = figure_kind(item.keyword());
  Figure figure{.path = placement(Shape{figure_path(item, kind)}).points};
  if (figure.path.empty()) return std::nullopt;
  if (is_one_of(kind, {"rect", "poly"})) figure.path.push_back(figure.path.front());
  if (kind == "curve" || (kind == "poly" && item.need("pts").find("arc"))) figure.doubt = kicad_curve_error;

  Nanometres width = find_size(item.find("stroke").value_or(item), "width").value_or(0);
  const bool filled = is_filled(item, kind, width);
  if (width == 0 && !filled) width = default_line_width;
  figure.half_width = (width + 1) / 2 + figure.doubt;
  figure.area = {figure.path, figure.half_width};
  if (filled && kind == "circle") {
    const Point centre = placement(circle_centre(item));
    figure.area = {{centre}, figure.area.radius + std::llround(distance(centre, figure.path.front()))};
  } else if (filled) {
    figure.area.points = ring_of(figure.path);
    figure.area.filled = figure.area.points.size() > 2;
  }
  return figure;
}

Shape rounded_rectangle(Point size, Nanometres radius) {
  const Point half{size.x / 2 - radius, size.y / 2 - radius};
  Shape shape{ring_of(corners_of({{-half.x, -half.y}, half})), radius};
  shape.filled = shape.points.size() > 2;
  return shape;
}

}  // namespace wb::kicad
