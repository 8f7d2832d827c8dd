// A design's boundaries, as closed rings.
#include <algorithm>
#include <map>
#include <utility>

#include "formats/specctra/design.hpp"

namespace wb::specctra {
namespace {

using Ring = std::vector<Point>;

constexpr Nanometres assumed_margin = 5'000'000;

// Joins lines that meet end to end, as some exporters write an outline edge by edge.
std::vector<Ring> chained(std::vector<Ring> lines) {
  std::multimap<Point, std::size_t> ends;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    ends.emplace(lines[line].front(), line);
    ends.emplace(lines[line].back(), line);
  }
  std::vector<Ring> rings;
  for (Ring& start : lines) {
    if (start.empty()) continue;
    Ring ring = std::exchange(start, {});
    while (ring.front() != ring.back()) {
      const auto end = ends.lower_bound(ring.back());
      if (end == ends.end() || end->first != ring.back()) break;
      Ring next = std::exchange(lines[end->second], {});
      ends.erase(end);
      if (next.empty()) continue;
      if (next.front() != ring.back()) std::reverse(next.begin(), next.end());
      ring.insert(ring.end(), next.begin() + 1, next.end());
    }
    rings.push_back(ring_of({std::move(ring)}));
  }
  return rings;
}

// The rings of the board's edge (`pcb`), or of the area for wires (any other layer name).
std::vector<Ring> read_rings(Design& design, bool of_edge) {
  std::vector<Ring> rings;
  std::vector<Ring> lines;
  const List* first = nullptr;
  for (const Entry& boundary : design.entries("structure", {"boundary"})) {
    for (const Figure& figure : figures_in(boundary.list, boundary.unit)) {
      if (figure.layer->is("pcb") != of_edge) continue;
      if (first == nullptr) first = &boundary.list;
      const Shape& shape = figure.shape;
      if (shape.filled || shape.points.front() == shape.points.back()) {
        design.count_points(boundary.list, rings.emplace_back(ring_of(shape)).size());
      } else {
        design.count_points(boundary.list, lines.emplace_back(shape.points).size());
      }
    }
  }
  for (Ring& ring : chained(std::move(lines))) rings.push_back(std::move(ring));
  std::erase_if(rings, [](const Ring& ring) {
    const Box box = bounds({ring});
    return ring.size() < 3 || box.low.x == box.high.x || box.low.y == box.high.y;
  });
  if (first != nullptr && rings.empty()) first->fail("this boundary encloses no area");
  // A ring given twice would cancel itself.
  std::sort(rings.begin(), rings.end());
  rings.erase(std::unique(rings.begin(), rings.end()), rings.end());
  return rings;
}

Ring ring_around_copper(const Pcb& pcb) {
  Shape corners;
  const auto include = [&](const std::vector<LayerShape>& shapes) {
    for (const LayerShape& shape : shapes) {
      const Box box = bounds(shape.shape);
      corners.points.insert(corners.points.end(), {box.low, box.high});
    }
  };
  for (const Pad& pad : pcb.pads) include(pad.shapes);
  for (const PcbNet& net : pcb.nets) include(shapes_of(pcb, net.wiring));
  if (corners.points.empty()) corners.points.emplace_back();
  return corners_of(bounds(corners).grown(assumed_margin));
}

bool is_box_around(const Ring& ring, const Box& inner) {
  const Box box = bounds({ring});
  const auto is_corner = [&](Point point) {
    return (point.x == box.low.x || point.x == box.high.x) && (point.y == box.low.y || point.y == box.high.y);
  };
  return ring.size() == 4 && std::all_of(ring.begin(), ring.end(), is_corner) && encloses(box, inner);
}

// Wires stay inside both boundaries. The edge is mostly a mere box around the other; if not, it is a fence.
void fence_off(Design& design, const std::vector<Ring>& edge) {
  Pcb& pcb = design.pcb;
  const Box inner = outline_bounds(pcb);
  for (const Ring& ring : edge) {
    if (is_box_around(ring, inner) || std::binary_search(pcb.outline.begin(), pcb.outline.end(), ring))
      continue;
    Shape fence{ring};
    fence.points.push_back(ring.front());
    design.count_points(design.root, points_in({{0, fence}}) * pcb.layers.size());
    for (int layer = 0; layer < std::ssize(pcb.layers); ++layer) pcb.keepouts.push_back({{layer, fence}});
  }
}

}  // namespace

Box outline_bounds(const Pcb& pcb) {
  Shape corners;
  for (const Ring& ring : pcb.outline) corners.points.insert(corners.points.end(), ring.begin(), ring.end());
  return bounds(corners);
}

void read_outline(Design& design) {
  Pcb& pcb = design.pcb;
  std::vector<Ring> edge = read_rings(design, true);
  pcb.outline = read_rings(design, false);
  if (!pcb.outline.empty()) {
    fence_off(design, edge);
  } else if (!edge.empty()) {
    pcb.outline = std::move(edge);
  } else {
    design.warn(design.root.offset, "the board has no (boundary ...); wires stay within 5 mm of its copper");
    pcb.outline = {ring_around_copper(pcb)};
  }
}

}  // namespace wb::specctra
