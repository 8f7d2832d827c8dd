#include "draw/pcb_projection.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace wb::draw {
namespace {

constexpr double longer_side = 1100;
constexpr double pcb_margin = 20;

Box joined(const Box& first, const Box& second) {
  return {{std::min(first.low.x, second.low.x), std::min(first.low.y, second.low.y)},
          {std::max(first.high.x, second.high.x), std::max(first.high.y, second.high.y)}};
}

Box board_bounds(const Pcb& pcb) {
  std::optional<Box> box;
  const auto include = [&](const Box& part) { box = joined(box.value_or(part), part); };
  for (const std::vector<Point>& ring : pcb.outline) {
    for (const Point& point : ring) include({point, point});
  }
  for (const Shape& edge : pcb.other_edges) include(bounds(edge));
  for (const Pad& pad : pcb.pads) {
    include(bounds_of(pad));
    if (pad.hole) include(bounds(*pad.hole));
  }
  return box.value_or(Box{}).grown(1000);
}

}  // namespace

Box bounds_of(const Pad& pad) {
  Box box{pad.centre, pad.centre};
  for (const LayerShape& copper : pad.shapes) box = joined(box, bounds(copper.shape));
  return box;
}

Projection::Projection(const Pcb& pcb)
    : box_(board_bounds(pcb)),
      scale_(longer_side / static_cast<double>(std::max(box_.high.x - box_.low.x, box_.high.y - box_.low.y))),
      y_grows_down_(pcb.conventions.y_grows_down) {}

double Projection::length(Nanometres size) const { return rounded(static_cast<double>(size) * scale_); }

Pixel Projection::at(Point point) const {
  const Nanometres below_top = y_grows_down_ ? point.y - box_.low.y : box_.high.y - point.y;
  return {rounded(pcb_margin + length(point.x - box_.low.x)), rounded(pcb_margin + length(below_top))};
}

Pixel Projection::size() const {
  return {std::ceil(length(box_.high.x - box_.low.x) + 2 * pcb_margin),
          std::ceil(length(box_.high.y - box_.low.y) + 2 * pcb_margin)};
}

MillimetreScale Projection::millimetres() const {
  constexpr double millimetre = 1e6;
  const double right = 1 / (scale_ * millimetre);
  const double down = y_grows_down_ ? right : -right;
  const Nanometres top = y_grows_down_ ? box_.low.y : box_.high.y;
  return {.left = static_cast<double>(box_.low.x) / millimetre - pcb_margin * right,
          .top = static_cast<double>(top) / millimetre - pcb_margin * down,
          .right = right,
          .down = down};
}

std::string Projection::line(const std::vector<Point>& points) const {
  std::string data;
  for (const Point& point : points)
    append(data, "{}{} {}", data.empty() ? 'M' : 'L', at(point).x, at(point).y);
  return data;
}

std::string Projection::rings(const std::vector<std::vector<Point>>& rings) const {
  std::string data;
  for (const std::vector<Point>& ring : rings) data += ring.empty() ? "" : line(ring) + 'z';
  return data;
}

std::string Projection::element(const Shape& shape) const {
  if (shape.points.empty()) return "";
  if (shape.points.size() == 1) {
    const Pixel centre = at(shape.points.front());
    return fmt::format(R"(<circle cx="{}" cy="{}" r="{}"/>)", centre.x, centre.y, length(shape.radius));
  }
  const std::string stroke =
      shape.radius > 0 ? fmt::format(R"( stroke-width="{}")", length(2 * shape.radius)) : "";
  if (shape.filled) return fmt::format(R"(<path{} d="{}z"/>)", stroke, line(shape.points));
  return fmt::format(R"(<path fill="none"{} d="{}"/>)", stroke, line(shape.points));
}

}  // namespace wb::draw
