#include "pcb/finish.hpp"

#include "pcb/stubs.hpp"

namespace wb {
namespace {

using Points = std::vector<Point>;

// 1 straight on, 0 at a right angle, below 0 where the two segments make an acute angle.
double turn_cosine(Point from, Point corner, Point to) {
  const double along = static_cast<double>(corner.x - from.x) * static_cast<double>(to.x - corner.x) +
                       static_cast<double>(corner.y - from.y) * static_cast<double>(to.y - corner.y);
  return along / (distance(from, corner) * distance(corner, to));
}

// Drops repeated points, and those on a straight line to within rounding.
Points merged(const Points& points) {
  constexpr double rounding = 50;
  Points kept;
  for (const Point& point : points) {
    if (!kept.empty() && kept.back() == point) continue;
    if (kept.size() >= 2 && distance_to_segment(kept.back(), kept[kept.size() - 2], point) < rounding)
      kept.pop_back();
    kept.push_back(point);
  }
  return kept;
}

// The two ways between two points that have one straight and one 45 degree segment.
std::array<Points, 2> doglegs(Point from, Point to) {
  const Nanometres slant = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const Point diagonal{to.x > from.x ? slant : -slant, to.y > from.y ? slant : -slant};
  return {Points{from, {to.x - diagonal.x, to.y - diagonal.y}, to},
          Points{from, {from.x + diagonal.x, from.y + diagonal.y}, to}};
}

// What a track meets at one of its ends.
struct Landing {
  const Shape* pad = nullptr;
  Point centre;  // Of the pad.
  Points arms;   // Outside a pad: the next points of the other tracks that end there.
};

// Improves one track among the rest of the board's copper.
class TrackFinisher {
 public:
  TrackFinisher(const CopperIndex& index, int net, Track& track, std::array<Landing, 2> ends)
      : index_(index), net_(net), track_(track), points_(track.points), ends_(std::move(ends)) {}

  void turn_round() {
    std::ranges::reverse(points_);
    std::swap(ends_[0], ends_[1]);
  }

  // From the pad's centre if there is room, and else from the last corner inside the pad. KiCad takes any
  // other segment that lies wholly in a pad for a loose end.
  void start_in_pad() {
    const Landing& landing = ends_[0];
    if (landing.pad == nullptr || points_.front() == landing.centre) return;
    while (points_.size() > 2 && gap(points_[1], *landing.pad) <= 0) points_.erase(points_.begin());
    for (Points way : doglegs(landing.centre, points_.front())) {
      if (!fits(way)) continue;
      way.insert(way.end(), points_.begin(), points_.end());
      points_ = merged(way);
      return;
    }
  }

  // Replaces each run of corners by the farthest-reaching dogleg that fits and looks better.
  void cut_corners() {
    constexpr std::size_t most_corners_cut = 12;
    for (std::size_t from = 0; from + 2 < points_.size(); ++from) {
      for (std::size_t to = std::min(points_.size() - 1, from + most_corners_cut); to >= from + 2; --to) {
        const std::array<Points, 2> ways = doglegs(points_[from], points_[to]);
        const bool first = replace(from, to, ways[0]);
        if (first || replace(from, to, ways[1])) break;
      }
    }
  }

  // Cuts across each corner as deeply as there is room: a right angle becomes two obtuse ones, and a
  // segment between two turns to the same side moves in toward what it goes round.
  void pull_tight() {
    for (std::size_t corner = 1; corner + 1 < points_.size(); ++corner) {
      const bool is_sharp = turn_cosine(points_[corner - 1], points_[corner], points_[corner + 1]) < 0.5;
      const std::size_t last = is_sharp ? corner : corner + 1;
      if (last + 1 >= points_.size()) break;
      const Point before = points_[corner - 1];
      const Point after = points_[last + 1];
      const double room = std::min(distance(before, points_[corner]), distance(points_[last], after));
      for (const double share : {1.0, 0.5, 0.25, 0.125}) {
        const Points way{before, toward(points_[corner], before, share * room),
                         toward(points_[last], after, share * room), after};
        if (is_octilinear(way[1], way[2]) && replace(corner - 1, last + 1, way)) break;
      }
    }
  }

 private:
  static Point toward(Point from, Point to, double length) {
    const double share = length / distance(from, to);
    return {from.x + std::llround(static_cast<double>(to.x - from.x) * share),
            from.y + std::llround(static_cast<double>(to.y - from.y) * share)};
  }

  static bool is_octilinear(Point from, Point to) {
    const Nanometres x = std::abs(to.x - from.x);
    const Nanometres y = std::abs(to.y - from.y);
    return std::min({x, y, std::abs(x - y)}) < 200;
  }

  bool fits(const Points& way) const {
    return index_.fits(net_, Track{track_.layer, track_.width, way}, safety_margin);
  }

  // Length, plus what its corners are worth avoiding.
  double blemish(const Points& points) const {
    const auto width = static_cast<double>(track_.width);
    const auto acute = [&](double cosine) { return cosine < -0.05 ? 20 * width : 0; };
    double total = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
      total += distance(points[index - 1], points[index]);
      if (index + 1 == points.size()) break;
      const double cosine = turn_cosine(points[index - 1], points[index], points[index + 1]);
      total += (cosine < 0.5 ? 2 * width : width / 2) + acute(cosine);
    }
    const auto at_end = [&](const Landing& landing, Point end, Point next) {
      // A track that turns before it is out of its pad leaves by the rim and not from the centre.
      double cost =
          landing.pad != nullptr && points.size() > 2 && gap(next, *landing.pad) < width / 2 ? width : 0;
      for (const Point& arm : landing.arms) cost += acute(turn_cosine(arm, end, next));
      return cost;
    };
    return total + at_end(ends_[0], points.front(), points[1]) +
           at_end(ends_[1], points.back(), points[points.size() - 2]);
  }

  bool replace(std::size_t from, std::size_t to, const Points& way) {
    constexpr double least_gain = 1000;
    Points changed(points_.begin(), points_.begin() + static_cast<std::ptrdiff_t>(from));
    changed.insert(changed.end(), way.begin(), way.end());
    changed.insert(changed.end(), points_.begin() + static_cast<std::ptrdiff_t>(to) + 1, points_.end());
    changed = merged(changed);
    if (changed.size() < 2 || blemish(changed) > blemish(points_) - least_gain || !fits(way)) return false;
    points_ = std::move(changed);
    return true;
  }

  const CopperIndex& index_;
  int net_;
  const Track& track_;
  Points& points_;
  std::array<Landing, 2> ends_;
};

Landing landing_at(const Pcb& pcb, int net, const Copper& copper, const Track& own, Point end) {
  if (std::ranges::count(copper.vias, end, &Via::at) == 0) {
    for (const int index : pcb.nets[net].pads) {
      const Pad& pad = pcb.pads[index];
      for (const auto& [layer, shape] : pad.shapes) {
        if (layer != own.layer || gap(end, shape) > 0) continue;
        return {&shape,
                pcb.resolution.rounded(depth_in(shape, pad.centre) > 0 ? pad.centre : middle_of(shape))};
      }
    }
  }
  Landing fork;
  for (const Track& track : copper.tracks) {
    if (&track == &own || track.layer != own.layer) continue;
    if (track.points.front() == end) fork.arms.push_back(track.points[1]);
    if (track.points.back() == end) fork.arms.push_back(track.points[track.points.size() - 2]);
  }
  return fork;
}

void finish_net(const Pcb& pcb, const CopperIndex& index, int net, Copper& copper) {
  for (auto track = copper.tracks.begin(); track != copper.tracks.end();) {
    std::array ends{landing_at(pcb, net, copper, *track, track->points.front()),
                    landing_at(pcb, net, copper, *track, track->points.back())};
    if (ends[0].pad != nullptr && ends[0].pad == ends[1].pad) {
      track = copper.tracks.erase(track);  // It leads to a fork that is on the pad already.
      continue;
    }
    TrackFinisher finisher(index, net, *track++, std::move(ends));
    for (int side = 0; side < 2; ++side) {
      finisher.start_in_pad();
      finisher.turn_round();
    }
    for (int side = 0; side < 2; ++side) {
      finisher.cut_corners();
      finisher.pull_tight();
      finisher.turn_round();
    }
  }
}

}  // namespace

void finish_wires(const Rulebook& rules, Routing& routing, const Stop& stop) {
  const Pcb& pcb = rules.pcb();
  Wiring wiring(rules);
  constexpr int passes = 3;  // A track that moves leaves room for its neighbours.
  const std::vector<int> nets = nets_to_route(pcb);
  for (std::size_t place = 0; place < nets.size(); ++place) {
    for (Track& track : routing.nets[place].copper.tracks) track.points = merged(track.points);
    wiring.set(nets[place], routing.nets[place].copper);
  }
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t place = 0; place < nets.size(); ++place) {
      routing.stopped = std::max(routing.stopped, stop.reason());
      if (routing.stopped != Reason::none) return;
      Copper& copper = routing.nets[place].copper;
      finish_net(pcb, wiring.index(), nets[place], copper);
      wiring.set(nets[place], copper);
    }
  }
}

}  // namespace wb
