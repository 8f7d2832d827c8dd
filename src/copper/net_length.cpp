#include "copper/net_length.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "copper/direction.hpp"
#include "copper/item.hpp"

namespace wb {
namespace {

// Segments joined end to end, from one fork or end to the next.
std::vector<Track> chains_of(const std::vector<Track>& tracks) {
  std::vector<Track> segments;
  std::map<std::pair<int, Point>, std::vector<std::size_t>> ends;
  for (const Track& track : tracks) {
    for (std::size_t end = 1; end < track.points.size(); ++end) {
      for (const Point at : {track.points[end - 1], track.points[end]})
        ends[{track.layer, at}].push_back(segments.size());
      segments.push_back({track.layer, track.width, {track.points[end - 1], track.points[end]}});
    }
  }
  std::vector<bool> is_used(segments.size());
  std::vector<Track> chains;
  for (std::size_t first = 0; first < segments.size(); ++first) {
    if (is_used[first]) continue;
    is_used[first] = true;
    Track& chain = chains.emplace_back(segments[first]);
    for (int side = 0; side < 2; ++side, std::ranges::reverse(chain.points)) {
      for (;;) {
        const std::vector<std::size_t>& meeting = ends[{chain.layer, chain.points.back()}];
        if (meeting.size() != 2 || (is_used[meeting[0]] && is_used[meeting[1]])) break;
        const std::size_t next = meeting[is_used[meeting[0]] ? 1 : 0];
        const std::vector<Point>& points = segments[next].points;
        is_used[next] = true;
        chain.points.push_back(points[points[0] == chain.points.back() ? 1 : 0]);
      }
    }
  }
  return chains;
}

// The points start inside the shape.
void straighten_in(const Shape& shape, Point centre, std::vector<Point>& points) {
  const auto is_outside = [&](Point point) { return gap(point, shape) > 0; };
  const auto outside = std::ranges::find_if(points, is_outside);
  if (outside == points.end() || outside == points.begin()) return;
  Point in = *(outside - 1);
  for (Point out = *outside; distance(in, out) > 2;) {
    const Point middle = box_around(in, out).centre();
    (is_outside(middle) ? out : in) = middle;
  }
  points.insert(points.erase(points.begin(), outside), {centre, in});
}

void straighten_start(const Pcb& pcb, const NetCopper& copper, Track& chain) {
  for (const Via& via : copper.wiring.vias) {
    const Shape ring{{via.at}, via_radius(pcb, via.type)};
    if ((via_span(pcb.via_types[via.type]) & only_layer(chain.layer)) != 0 && gap(chain.points[0], ring) <= 0)
      straighten_in(ring, via.at, chain.points);
  }
  for (const int index : copper.pads) {
    const Pad& pad = pcb.pads[index];
    const auto shape = std::ranges::find(pad.shapes, chain.layer, &LayerShape::layer);
    if (shape != pad.shapes.end() && chain.points[0] == pad.centre)
      straighten_in(shape->shape, pad.centre, chain.points);
  }
}

Nanometres height_used(const Pcb& pcb, const NetCopper& copper, const Via& via) {
  const Shape ring{{via.at}, via_radius(pcb, via.type)};
  LayerSet used = 0;
  for (const Track& track : copper.wiring.tracks) {
    if (std::ranges::any_of(track.points, [&](Point point) { return gap(point, ring) <= 0; }))
      used |= only_layer(track.layer);
  }
  for (const int pad : copper.pads) {
    const std::vector<LayerShape>& shapes = pcb.pads[pad].shapes;
    if (!shapes.empty() && gap(ring, shapes.front().shape) <= 0) used |= only_layer(shapes.front().layer);
  }
  used &= via_span(pcb.via_types[via.type]);
  if (used == 0) return 0;
  return pcb.layers[std::bit_width(used) - 1].depth - pcb.layers[std::countr_zero(used)].depth;
}

}  // namespace

double true_length(const Track& track) {
  if (!is_arc(track)) return length_of(track);
  const std::vector<Point>& points = track.points;
  const double cosine =
      Direction::between(points[0], points[1]).dot(Direction::between(points[1], points[2]));
  // The first terms of the series for an arc over its chord, since arc cosines differ between libraries.
  const double turn = 1 - cosine;
  return length_of(track) * (1 + turn / 12 + 3 * turn * turn / 160);
}

Nanometres net_length(const Pcb& pcb, const NetCopper& copper) {
  double length = 0;
  for (Track& chain : chains_of(copper.wiring.tracks)) {
    for (int side = 0; side < 2; ++side, std::ranges::reverse(chain.points))
      straighten_start(pcb, copper, chain);
    length += length_of(chain);
  }
  for (const Track& track : copper.wiring.tracks) length += true_length(track) - length_of(track);
  Nanometres whole = std::llround(length);
  for (const Via& via : copper.wiring.vias) whole += height_used(pcb, copper, via);
  for (const int pad : copper.pads) whole += pcb.pads[pad].die_length;
  return whole;
}

}  // namespace wb
