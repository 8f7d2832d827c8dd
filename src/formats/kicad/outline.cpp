// Joins the lines on Edge.Cuts into the rings of the outline.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "formats/kicad/board.hpp"

namespace wb::kicad {
namespace {

constexpr Nanometres chaining_reach = 10'000;  // As in KiCad.
constexpr Nanometres mending_reach = 500'000;
constexpr Nanometres room_without_outline = 5'000'000;

// Lines as the edges of a graph, whose vertices are the places where their ends meet.
class LineGraph {
 public:
  LineGraph(const std::vector<Line>& lines, Nanometres reach) : reach_(reach) {
    std::set<std::tuple<int, int, int>> seen;
    for (const Line& line : lines) {
      const int from = vertex_at(line.front());
      const int to = vertex_at(line.back());
      const Box box = bounds({line});
      if (from == to && (line.size() == 2 || distance(box.low, box.high) <= static_cast<double>(reach))) {
        if (lines_at_[from].empty() || line.front() != line.back()) specks_.push_back(line);
        continue;
      }
      // A line that is drawn twice would otherwise make a ring with itself.
      const int middle = vertex_at({(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2});
      const int kind = line.size() == 2 ? -1 : vertex_at(from == to ? box.low : halfway(line));
      if (!seen.emplace(from == to ? middle : std::min(from, to), from == to ? middle : std::max(from, to),
                        kind)
               .second) {
        specks_.push_back(line);
        continue;
      }
      for (const int end : {from, to}) lines_at_[end].insert(edges_.size());
      edges_.push_back({&line, {from, to}});
    }
  }

  Rings rings() && {
    Rings found;
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if (edges_[edge].ends[0] == edges_[edge].ends[1])
        found.closed.push_back(ring_of(take(edge, edges_[edge].ends[0])));
    }
    for (int vertex = 0; vertex < std::ssize(places_); ++vertex) walk_from(vertex, found);
    found.spare = std::move(specks_);
    return found;
  }

 private:
  struct Edge {
    const Line* line;
    std::array<int, 2> ends;
  };

  static Point halfway(const Line& line) {
    const Point first = line[(line.size() - 1) / 2];
    const Point second = line[line.size() / 2];
    return {(first.x + second.x) / 2, (first.y + second.y) / 2};
  }

  int vertex_at(Point point) {
    const Point cell{point.x / reach_, point.y / reach_};
    for (const Nanometres dx : {0, -1, 1}) {
      for (const Nanometres dy : {0, -1, 1}) {
        for (auto [near, end] = cells_.equal_range({cell.x + dx, cell.y + dy}); near != end; ++near) {
          if (distance(places_[near->second], point) <= static_cast<double>(reach_)) return near->second;
        }
      }
    }
    cells_.emplace(cell, static_cast<int>(places_.size()));
    places_.push_back(point);
    lines_at_.emplace_back();
    return static_cast<int>(places_.size()) - 1;
  }

  // Removes the edge, and gives its line as it runs from this vertex.
  Line take(std::size_t edge, int from) {
    for (const int end : edges_[edge].ends) lines_at_[end].erase(edge);
    Line line = *edges_[edge].line;
    if (edges_[edge].ends[0] != from) std::ranges::reverse(line);
    return line;
  }

  // Depth first. To come upon the way again closes a ring; a dead end is an open line.
  void walk_from(int start, Rings& found) {
    std::vector<int> way{start};
    std::vector<Line> lines;
    std::map<int, std::size_t> step_at{{start, 0}};
    while (!lines.empty() || !lines_at_[start].empty()) {
      const int here = way.back();
      if (lines_at_[here].empty()) {
        found.open.push_back(std::move(lines.back()));
        lines.pop_back();
        step_at.erase(here);
        way.pop_back();
        continue;
      }
      const std::size_t edge = *lines_at_[here].begin();
      const int next = edges_[edge].ends[edges_[edge].ends[0] == here ? 1 : 0];
      lines.push_back(take(edge, here));
      const auto [step, is_new] = step_at.emplace(next, way.size());
      if (is_new) {
        way.push_back(next);
        continue;
      }
      Line ring;
      for (std::size_t i = step->second; i < lines.size(); ++i)
        ring.insert(ring.end(), lines[i].begin(), lines[i].end());
      found.closed.push_back(ring_of(std::move(ring)));
      lines.resize(step->second);
      for (; way.back() != next; way.pop_back()) step_at.erase(way.back());
    }
  }

  Nanometres reach_;
  std::vector<Edge> edges_;
  std::vector<Line> specks_;
  std::vector<Point> places_;
  std::vector<std::set<std::size_t>> lines_at_;
  std::multimap<Point, int> cells_;
};

Line ring_round_everything(const Board& board) {
  const Pcb& pcb = board.pcb;
  std::vector<Shape> all = pcb.other_edges;
  for (const Line& ring : pcb.outline) all.push_back({ring});
  for (const Pad& pad : pcb.pads) {
    all.push_back({{pad.centre}, room_without_outline});
    for (const LayerShape& copper : pad.shapes) all.push_back(copper.shape);
  }
  for (const Zone& zone : pcb.zones) all.push_back({zone.outline});
  for (const PcbNet& net : pcb.nets) {
    for (LayerShape& copper : shapes_of(pcb, net.wiring)) all.push_back(std::move(copper.shape));
  }
  if (all.empty()) all.push_back({{Point{}}, room_without_outline});
  return corners_of(bounds_of(all).grown(pcb.edge_clearance + mending_reach));
}

}  // namespace

Rings join_into_rings(const std::vector<Line>& lines, Nanometres reach) {
  Rings rings = LineGraph(lines, reach).rings();
  for (Line& ring : rings.closed) {
    if (ring.size() < 3) rings.spare.push_back(std::exchange(ring, {}));
  }
  std::erase(rings.closed, Line{});
  return rings;
}

void close_outline(Board& board) {
  Pcb& pcb = board.pcb;
  Rings exact = join_into_rings(board.edges, chaining_reach);
  const Rings mended = join_into_rings(exact.open, mending_reach);
  pcb.outline = std::move(exact.closed);
  pcb.outline.insert(pcb.outline.end(), mended.closed.begin(), mended.closed.end());
  for (const std::vector<Line>& lines : {exact.spare, mended.spare, mended.open}) {
    for (const Line& line : lines) pcb.other_edges.push_back({line});
  }

  const auto is_inside = [&](const Pad& pad) { return outline_contains(pcb, pad.centre); };
  const bool holds_pads =
      exact.open.empty() || 2 * std::ranges::count_if(pcb.pads, is_inside) >= std::ssize(pcb.pads);
  if (!exact.open.empty()) {
    const Point end = (mended.open.empty() ? exact : mended).open.front().back();
    board.warnings.push_back(fmt::format(
        "the outline on Edge.Cuts is not closed near ({}, {}), so KiCad will not clip pours to it",
        millimetres(end.x), millimetres(end.y)));
  } else if (pcb.outline.empty()) {
    board.warnings.emplace_back("the board has no outline on Edge.Cuts; tracks stay near its pads");
  }
  if (pcb.outline.empty() || !holds_pads) pcb.outline.push_back(ring_round_everything(board));
}

}  // namespace wb::kicad
