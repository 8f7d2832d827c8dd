#include "check/copper_joins.hpp"

#include <algorithm>
#include <limits>

#include "check/exact_geometry.hpp"
#include "copper/box_tree.hpp"

namespace wb {
namespace {

bool touch(const Shape& first, const Shape& second) { return exact_gap(first, second, 0) < distance_noise; }

double squared_distance(Point from, Point to) {
  const auto dx = static_cast<double>(to.x - from.x);
  const auto dy = static_cast<double>(to.y - from.y);
  return dx * dx + dy * dy;
}

int segment_count(const Track& track) { return static_cast<int>(track.points.size()) - 1; }

}  // namespace

CopperJoins::CopperJoins(const Pcb& pcb, int net, const Copper& added)
    : pcb_(pcb), net_(pcb.nets[net]), added_(added) {
  for (const int pad : net_.pads) add_node(pcb.pads[pad].shapes, &pcb.pads[pad].centre);
  add_copper(added);
  add_copper(net_.wiring);
  link_touching_pieces();
  for (const Zone& plane : pcb.zones) {
    if (plane.net == net) link_plane(plane);
  }
}

void CopperJoins::add_node(std::vector<LayerShape> shapes, const Point* centre) {
  std::uint64_t layers = 0;
  for (LayerShape& shape : shapes) {
    layers |= std::uint64_t{1} << shape.layer;
    pieces_.push_back({node_count_, std::move(shape)});
  }
  if (centre != nullptr) centres_.push_back({node_count_, *centre, layers});
  ++node_count_;
}

void CopperJoins::add_copper(const Copper& copper) {
  for (const LayerShape& segment : shapes_of(pcb_, {copper.tracks, {}})) add_node({segment}, nullptr);
  for (const Via& via : copper.vias) add_node(shapes_of(pcb_, {{}, {via}}), &via.at);
}

void CopperJoins::link_touching_pieces() {
  std::vector<Box> boxes;
  boxes.reserve(pieces_.size());
  for (const Piece& piece : pieces_) boxes.push_back(bounds(piece.copper.shape));
  const BoxTree index(boxes);
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    for (const int near : index.overlapping(boxes[i])) {
      const Piece& other = pieces_[near];
      if (other.node >= piece.node) break;
      if (other.copper.layer == piece.copper.layer && touch(piece.copper.shape, other.copper.shape)) {
        links_.emplace_back(piece.node, other.node);
      }
    }
  }
}

void CopperJoins::link_plane(const Zone& plane) {
  const int node = node_count_++;
  for (const Centre& centre : centres_) {
    const auto covers = [&](const std::vector<Point>& ring) { return ring_covers(ring, centre.at); };
    if ((centre.layers >> plane.layer & 1) != 0 && covers(plane.outline) &&
        std::none_of(plane.windows.begin(), plane.windows.end(), covers)) {
      links_.emplace_back(node, centre.node);
    }
  }
}

DisjointSets CopperJoins::groups(const std::vector<bool>& absent) const {
  DisjointSets sets(node_count_);
  for (const auto& [first, second] : links_) {
    if (!absent[first] && !absent[second]) sets.join(first, second);
  }
  return sets;
}

// Pads are the first nodes, so a group that has any is represented by one.
int CopperJoins::pad_group_count(const std::vector<bool>& absent) const {
  DisjointSets sets = groups(absent);
  int count = 0;
  for (int pad = 0; pad < std::ssize(net_.pads); ++pad) count += sets.find(pad) == pad ? 1 : 0;
  return count;
}

// Prim's algorithm, in which pads of one group are no distance apart.
std::vector<OpenConnection> CopperJoins::open_connections() const {
  const std::vector<bool> none_absent(node_count_);
  if (pad_group_count(none_absent) <= 1) return {};
  DisjointSets sets = groups(none_absent);
  struct Outside {
    OpenConnection nearest;
    double distance = std::numeric_limits<double>::infinity();
  };
  std::vector<Outside> outside;
  for (int pad = 1; pad < std::ssize(net_.pads); ++pad) outside.push_back({{0, pad}});

  std::vector<OpenConnection> open;
  for (int latest = 0; !outside.empty();) {
    for (auto& [nearest, distance] : outside) {
      const bool joined = sets.find(latest) == sets.find(nearest.to);
      const double span = joined ? -1 : squared_distance(centres_[latest].at, centres_[nearest.to].at);
      if (span < distance) nearest.from = latest;
      distance = std::min(distance, span);
    }
    const auto next =
        std::min_element(outside.begin(), outside.end(),
                         [](const Outside& a, const Outside& b) { return a.distance < b.distance; });
    if (next->distance >= 0) open.push_back(next->nearest);
    latest = next->nearest.to;
    outside.erase(next);
  }
  return open;
}

// Whether the end of the track with these nodes lies in other copper.
bool CopperJoins::is_held(Point end, int layer, int first_node, int last_node,
                          const std::vector<bool>& absent) const {
  const Shape spot{{end}};
  return std::any_of(pieces_.begin(), pieces_.end(), [&](const Piece& piece) {
    return piece.copper.layer == layer && (piece.node < first_node || piece.node > last_node) &&
           !absent[piece.node] && bounds(piece.copper.shape).overlaps({end, end}) &&
           touch(piece.copper.shape, spot);
  });
}

Copper CopperJoins::needed_copper() const {
  std::vector<bool> absent(node_count_);
  const int group_count = pad_group_count(absent);
  const auto can_do_without = [&](int first, int count) {
    std::fill_n(absent.begin() + first, count, true);
    if (pad_group_count(absent) == group_count) return true;
    std::fill_n(absent.begin() + first, count, false);
    return false;
  };

  Copper needed;
  std::vector<std::pair<const Track*, int>> kept;  // With their first nodes.
  int node = static_cast<int>(net_.pads.size());
  for (const Track& track : added_.tracks) {
    if (!can_do_without(node, segment_count(track))) kept.emplace_back(&track, node);
    node += segment_count(track);
  }
  for (const Via& via : added_.vias) {
    if (!can_do_without(node++, 1)) needed.vias.push_back(via);
  }
  // A track that a branch leaves in the middle may still run on to nowhere.
  for (const auto& [track, first] : kept) {
    int from = 0;
    int to = segment_count(*track);
    const auto is_loose = [&, whole = track, start = first](int point) {
      return !is_held(whole->points[point], whole->layer, start, start + segment_count(*whole) - 1, absent);
    };
    while (from + 1 < to && is_loose(from) && can_do_without(first + from, 1)) ++from;
    while (from + 1 < to && is_loose(to) && can_do_without(first + to - 1, 1)) --to;
    needed.tracks.push_back(
        {track->layer, track->width, {track->points.begin() + from, track->points.begin() + to + 1}});
  }
  return needed;
}

}  // namespace wb
