#include "pcb/stubs.hpp"

#include <map>
#include <numbers>
#include <optional>

namespace wb {
namespace {

// Of length 1.
struct Direction {
  double x = 1;
  double y = 0;

  Direction turned_45() const { return {(x - y) / std::numbers::sqrt2, (x + y) / std::numbers::sqrt2}; }
  double ahead(Point from, Point to) const {
    return static_cast<double>(to.x - from.x) * x + static_cast<double>(to.y - from.y) * y;
  }
  double aside(Point from, Point to) const { return Direction{-y, x}.ahead(from, to); }
  Point from(Point start, double length) const {
    return {start.x + std::llround(x * length), start.y + std::llround(y * length)};
  }
};

Direction long_axis(const Shape& shape) {
  Direction axis;
  double longest = 0;
  for (std::size_t index = 0; index < shape.points.size(); ++index) {
    const Point from = shape.points[index];
    const Point to = shape.points[(index + 1) % shape.points.size()];
    const double length = distance(from, to);
    if (length <= longest) continue;
    longest = length;
    axis = {static_cast<double>(to.x - from.x) / length, static_cast<double>(to.y - from.y) / length};
  }
  return axis;
}

double extent(const Shape& shape, Point middle, Direction direction) {
  double farthest = direction.ahead(middle, shape.points.front());
  for (const Point& point : shape.points) farthest = std::max(farthest, direction.ahead(middle, point));
  return farthest + static_cast<double>(shape.radius);
}

struct StubMaker {
  const Pcb& pcb;
  const Lattice& lattice;
  const CopperIndex& obstacles;
  int net;
  const LayerShape& pad;
  const std::function<bool(Node)>& is_free;
  Nanometres margin = safety_margin;
  bool by_its_end = false;

  Track track(const std::vector<Point>& points) const { return {pad.layer, pcb.class_of(net).width, points}; }
  bool fits(const std::vector<Point>& points) const { return obstacles.fits(net, track(points), margin); }

  // The middle, or if the track has no room there, the first place toward the pad's edge where it has.
  // As a last resort only the track's round end overlaps the pad.
  std::optional<Point> start(Direction direction) const {
    const Point middle = middle_of(pad.shape);
    const double edge = extent(pad.shape, middle, direction);
    const double radius = static_cast<double>(pcb.class_of(net).width) / 2;
    const std::vector<double> places =
        by_its_end ? std::vector{edge + 0.2 * radius, edge + 0.45 * radius, edge + 0.7 * radius}
                   : std::vector{0.0, 0.3 * edge, 0.6 * edge, 0.8 * edge, 0.95 * edge};
    for (const double ahead : places) {
      const Point point = pcb.resolution.rounded(direction.from(middle, ahead));
      const bool joins = depth_in(pad.shape, point) > (by_its_end ? -0.75 * radius : 0);
      if (joins && outline_contains(pcb, point) &&
          fits({point, direction.from(middle, std::max(ahead, edge))}))
        return point;
    }
    return std::nullopt;
  }

  // For each lane beside the axis, the nearest node that can be reached and some farther ones. A row of
  // pads with no room to spare fans out by turning one after the other, so those get many.
  void add_stubs(Direction direction, std::vector<Stub>& stubs) const {
    const std::optional<Point> from = start(direction);
    if (!from) return;
    const auto pitch = static_cast<double>(lattice.pitch);
    const auto track_pitch = static_cast<double>(pcb.class_of(net).width + pcb.class_of(net).clearance);
    const double edge = std::max(0.0, extent(pad.shape, *from, direction));
    const bool is_hemmed_in =
        !obstacles.fits(net, track({*from, direction.from(*from, edge)}), lattice.pitch / 4);
    const double farthest = edge + (is_hemmed_in ? 5 : 2) * track_pitch + 2 * pitch;
    const double spacing = (is_hemmed_in ? 0.3 : 1) * track_pitch;
    const double widest = std::max(pitch, track_pitch / 2);

    std::vector<std::pair<double, Position>> candidates;
    const Box around =
        bounds({{direction.from(*from, edge), direction.from(*from, farthest)}, std::llround(2 * widest)});
    lattice.for_each_in(around, lattice.level_of(pad.layer), [&](const Position& at) {
      const double ahead = direction.ahead(*from, lattice.point(at));
      const double aside = std::abs(direction.aside(*from, lattice.point(at)));
      if (ahead >= std::max(edge, aside) && ahead <= farthest && aside <= widest && is_free(lattice.node(at)))
        candidates.emplace_back(ahead, at);
    });
    std::ranges::sort(candidates);

    std::map<std::int64_t, std::vector<double>> taken;  // By lane, how far ahead its stubs end.
    for (const auto& [ahead, at] : candidates) {
      const double aside = direction.aside(*from, lattice.point(at));
      std::vector<double>& lane = taken[std::llround(std::floor(aside / pitch))];
      if (lane.size() == (is_hemmed_in ? 16 : 2) || (!lane.empty() && ahead < lane.back() + spacing))
        continue;
      std::vector<Point> points{*from, pcb.resolution.rounded(direction.from(*from, ahead - std::abs(aside))),
                                lattice.point(at)};
      points.erase(std::unique(points.begin(), points.end()), points.end());
      if (points.size() < 2 || !fits(points)) continue;
      lane.push_back(ahead);
      stubs.push_back({net, lattice.node(at), std::move(points)});
    }
  }

  // A long pad is left by its ends if it can be. A square or round one is left in any of eight directions.
  std::vector<Stub> all_stubs() const {
    const Point middle = middle_of(pad.shape);
    Direction direction = long_axis(pad.shape);
    const bool is_long = extent(pad.shape, middle, direction) >
                         1.5 * extent(pad.shape, middle, direction.turned_45().turned_45());
    std::array<std::vector<Stub>, 2> stubs;  // By the ends, and by other sides.
    for (int turn = 0; turn < 8; ++turn, direction = direction.turned_45()) {
      if (turn % 4 == 0 || !is_long) {
        add_stubs(direction, stubs[0]);
      } else if (stubs[0].empty()) {
        add_stubs(direction, stubs[1]);
      }
    }
    return stubs[0].empty() ? stubs[1] : stubs[0];
  }
};

}  // namespace

double depth_in(const Shape& shape, Point point) {
  if (!shape.filled || !polygon_contains(shape.points, point)) return -gap(point, shape);
  Shape rim{shape.points};
  rim.points.push_back(rim.points.front());
  return gap(point, rim) + static_cast<double>(shape.radius);
}

Point middle_of(const Shape& shape) {
  const Box box = bounds(shape);
  const Point middle{(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2};
  return depth_in(shape, middle) > 0 ? middle : shape.points.front();
}

std::vector<Stub> stubs_for(const Pcb& pcb, const Lattice& lattice, const CopperIndex& obstacles, int net,
                            const LayerShape& pad, const std::function<bool(Node)>& is_free) {
  // Fine-pitch pads are often drawn to the very limit of the rules, or past it.
  for (const auto& [margin, by_its_end] :
       {std::pair<Nanometres, bool>{safety_margin, false}, {0, false}, {safety_margin, true}}) {
    std::vector<Stub> stubs =
        StubMaker{pcb, lattice, obstacles, net, pad, is_free, margin, by_its_end}.all_stubs();
    if (!stubs.empty()) return stubs;
  }
  return {};
}

}  // namespace wb
