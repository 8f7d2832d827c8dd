#include "formats/specctra/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "formats/text/source_text.hpp"

namespace wb::specctra {
namespace {

constexpr double farthest = 10e9;  // Ten metres.
constexpr double degrees_per_chord = 5;
constexpr double radians_per_degree = std::numbers::pi / 180;

Nanometres unit_length(const Word& unit) {
  constexpr std::array<std::pair<std::string_view, Nanometres>, 5> units{
      {{"inch", 25'400'000}, {"mil", 25'400}, {"cm", 10'000'000}, {"mm", 1'000'000}, {"um", 1000}}};
  for (const auto& [name, length] : units) {
    if (unit.is(name)) return length;
  }
  unit.fail(fmt::format("unknown unit {}; use inch, mil, cm, mm or um", quoted_text(unit.text)));
}

Point offset_from(Point origin, Point point) { return {point.x - origin.x, point.y - origin.y}; }

double direction(Point offset) {
  return std::atan2(static_cast<double>(offset.y), static_cast<double>(offset.x)) / radians_per_degree;
}

// Chords anticlockwise from `from` to `to`: a whole circle if they are the same.
std::vector<Point> arc(Point from, Point to, Point centre) {
  const Point spoke = offset_from(centre, from);
  double sweep = direction(offset_from(centre, to)) - direction(spoke);
  if (sweep <= 0) sweep += 360;
  const int chords = static_cast<int>(std::ceil(sweep / degrees_per_chord));
  std::vector<Point> points;
  for (int chord = 0; chord < chords; ++chord) {
    const Point turned = rotated(spoke, sweep * chord / chords);
    points.push_back({centre.x + turned.x, centre.y + turned.y});
  }
  points.push_back(to);
  return points;
}

// A (polyline_path ...) lists lines, by two points each. Its corners are where successive lines cross.
std::vector<Point> crossings(const List& list, const std::vector<Point>& ends) {
  const auto cross = [](Point a, Point b) {
    return static_cast<double>(a.x) * static_cast<double>(b.y) -
           static_cast<double>(a.y) * static_cast<double>(b.x);
  };
  std::vector<Point> corners;
  for (std::size_t i = 0; i + 3 < ends.size(); i += 2) {
    const Point first = offset_from(ends[i], ends[i + 1]);
    const Point second = offset_from(ends[i + 2], ends[i + 3]);
    if (cross(first, second) == 0) continue;
    const double along = cross(offset_from(ends[i], ends[i + 2]), second) / cross(first, second);
    const double x = static_cast<double>(ends[i].x) + along * static_cast<double>(first.x);
    const double y = static_cast<double>(ends[i].y) + along * static_cast<double>(first.y);
    if (std::max(std::abs(x), std::abs(y)) > farthest)
      list.fail("this path has a corner more than 10 m away");
    corners.push_back({std::llround(x), std::llround(y)});
  }
  if (corners.empty()) list.fail(list.label() + " has no two lines that cross");
  return corners;
}

std::vector<Point> pen_points(const List& list, Unit unit) {
  if (list.keyword == "circle" || list.keyword == "circ") {
    return {list.words.size() > 2 ? unit.point(list, 2) : Point{}};
  }
  if (list.keyword == "qarc") return arc(unit.point(list, 2), unit.point(list, 4), unit.point(list, 6));
  if (list.keyword == "polyline_path") return crossings(list, unit.points(list, 2));
  return unit.points(list, 2);
}

Figure read_figure(const List& list, Unit unit) {
  const Word& layer = list.word(0, "a layer");
  if (list.keyword == "rect" || list.keyword == "rectangle") {
    return {&layer, {corners_of({unit.point(list, 1), unit.point(list, 3)}), 0, true}};
  }
  const Nanometres width = unit.size(list.word(1, "a width"));
  std::vector<Point> points = pen_points(list, unit);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const bool is_polygon = list.keyword == "polygon" || list.keyword == "poly";
  if (is_polygon && points.size() > 1 && points.front() == points.back()) points.pop_back();
  const bool filled = is_polygon && points.size() >= 3;
  return {&layer, {std::move(points), width / 2, filled}, width};
}

}  // namespace

Unit Unit::within(const List& section) const {
  const List* const resolution = section.find("resolution");
  const List* const unit = section.find("unit");
  if (unit == nullptr && resolution == nullptr) return *this;
  return {static_cast<double>(unit_length((unit != nullptr ? unit : resolution)->word(0, "a unit")))};
}

Nanometres Unit::coordinate(const Word& word) const {
  const double length = word.number() * nanometres;
  if (std::abs(length) > farthest) {
    word.fail(fmt::format("{} is more than 10 m; is the file's unit right?", quoted_text(word.text)));
  }
  return std::llround(length);
}

Nanometres Unit::size(const Word& word) const {
  const Nanometres length = coordinate(word);
  if (length < 0) word.fail(fmt::format("a size cannot be negative, found {}", quoted_text(word.text)));
  return length;
}

Point Unit::point(const List& list, std::size_t first_word) const {
  return {coordinate(list.word(first_word, "an x coordinate")),
          coordinate(list.word(first_word + 1, "a y coordinate"))};
}

std::vector<Point> Unit::points(const List& list, std::size_t first_word) const {
  std::vector<Point> all{point(list, first_word)};
  for (std::size_t word = first_word + 2; word < list.words.size(); word += 2)
    all.push_back(point(list, word));
  return all;
}

Resolution read_resolution(const List& resolution) {
  const Word& unit = resolution.word(0, "a unit");
  const Nanometres length = unit_length(unit);
  const Word& count = resolution.word(1, "the number of steps in a unit");
  const double steps = count.number();
  if (steps < 1 || steps > 1e9 || steps != std::floor(steps)) {
    count.fail("a resolution is a whole number from 1 to 1000000000");
  }
  return {lower_case(unit.text), length, std::llround(steps)};
}

std::vector<Figure> figures_in(const List& parent, Unit unit) {
  std::vector<Figure> figures;
  for (const List& list : parent.all(
           {"circle", "circ", "rect", "rectangle", "polygon", "poly", "path", "polyline_path", "qarc"})) {
    figures.push_back(read_figure(list, unit));
  }
  return figures;
}

Figure figure_in(const List& parent, Unit unit) {
  std::vector<Figure> figures = figures_in(parent, unit);
  if (figures.empty()) parent.fail(parent.label() + " lacks a shape: a circle, rect, polygon, path or qarc");
  if (figures.size() > 1) parent.fail(parent.label() + " has several shapes; write one for each");
  return std::move(figures.front());
}

std::vector<Point> ring_of(const Shape& shape) {
  std::vector<Point> ring = shape.points;
  if (ring.size() == 1) {
    const Point start{ring.front().x + shape.radius, ring.front().y};
    ring = arc(start, start, ring.front());
  }
  if (ring.front() == ring.back()) ring.pop_back();
  return ring;
}

std::vector<Point> corners_of(const Box& box) {
  return {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
}

bool encloses(const Box& outer, const Box& inner) {
  return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.high.x >= inner.high.x &&
         outer.high.y >= inner.high.y;
}

Point rotated(Point point, double degrees) {
  const double radians = std::fmod(degrees, 360) * radians_per_degree;
  const auto x = static_cast<double>(point.x);
  const auto y = static_cast<double>(point.y);
  return {std::llround(x * std::cos(radians) - y * std::sin(radians)),
          std::llround(x * std::sin(radians) + y * std::cos(radians))};
}

}  // namespace wb::specctra
