#include "check/copper_joins.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>

#include "check/exact_geometry.hpp"
#include "copper/wording.hpp"

namespace wb {
namespace {

constexpr unsigned both_ends = 0b11;

bool touch(const Shape& first, const Shape& second) { return exact_gap(first, second, 0) < distance_noise; }

double squared_distance(Point from, Point to) {
  const auto dx = static_cast<double>(to.x - from.x);
  const auto dy = static_cast<double>(to.y - from.y);
  return dx * dx + dy * dy;
}

// A bit for each round end of the segment that `holds` is true of.
template <typename Holds>
unsigned ends_held(const Shape& segment, Holds holds) {
  return (holds(Shape{{segment.points.front()}, segment.radius}) ? 1U : 0U) |
         (holds(Shape{{segment.points.back()}, segment.radius}) ? 2U : 0U);
}

}  // namespace

CopperJoins::CopperJoins(const Pcb& pcb, int net, const Copper& added, const Fill& fill)
    : pcb_(pcb), net_(net) {
  add_pieces(added);
  link_pieces();
  std::vector<std::pair<const FillPiece*, int>> own;
  for (const FillPiece& piece : fill) {
    if (piece.net != net) continue;
    link_fill(piece, node_count_);
    for (const auto& [other, node] : own) {
      if (piece.joins(*other)) links_.emplace_back(node_count_, node);
    }
    own.emplace_back(&piece, node_count_++);
  }
  DisjointSets sets(node_count_);
  for (const auto& [first, second] : links_) sets.join(first, second);
  group_of_ = std::move(sets).representatives();
}

void CopperJoins::add_pieces(const Copper& added) {
  const auto add = [&](std::vector<Item> items) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      const Item& item = items[index];
      const bool is_same_via = index > 0 && item.kind == ItemKind::via &&
                               items[index - 1].kind == ItemKind::via &&
                               items[index - 1].source == item.source;
      if (item.kind != ItemKind::pad && !is_same_via) ++node_count_;
      if (!item.is_hole) pieces_.push_back({node_count_ - 1, item});
    }
  };
  for (const int pad : pcb_.nets[net_].pads) {
    std::vector<Item> items;
    add_pad_items(pcb_, pad, items);
    ++node_count_;
    add(std::move(items));
  }
  for (int index = 0; index < std::ssize(pcb_.drawings); ++index) {
    const Drawing& drawing = pcb_.drawings[index];
    if (drawing.net == net_ && !drawing.is_text)
      add({{ItemKind::drawing, net_, index, only_layer(drawing.copper.layer), drawing.copper.shape}});
  }
  add(wiring_items(pcb_, net_, pcb_.nets[net_].wiring, false));
  add(wiring_items(pcb_, net_, added));
}

void CopperJoins::link_pieces() {
  std::vector<Box> boxes;
  boxes.reserve(pieces_.size());
  for (const Piece& piece : pieces_) boxes.push_back(bounds(piece.item.shape));
  const BoxTree index(boxes);
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    Piece& piece = pieces_[i];
    for (const int near : index.overlapping(boxes[i])) {
      Piece& other = pieces_[near];
      if (other.node >= piece.node) break;
      if ((other.item.layers & piece.item.layers) == 0 || !touch(piece.item.shape, other.item.shape))
        continue;
      links_.emplace_back(piece.node, other.node);
      note_touch(piece, other);
      note_touch(other, piece);
    }
  }
}

// A track that has both ends of a short segment in it holds only the one that is nearer to an end of its own.
void CopperJoins::note_touch(Piece& piece, const Piece& other) {
  if (!piece.item.is_new) return;
  piece.held_layers |= piece.item.layers & other.item.layers;
  if (piece.item.kind != ItemKind::track) return;
  const unsigned ends =
      ends_held(piece.item.shape, [&](const Shape& end) { return touch(end, other.item.shape); });
  const auto to_its_ends = [&](Point end) {
    return std::min(squared_distance(end, other.item.shape.points.front()),
                    squared_distance(end, other.item.shape.points.back()));
  };
  if (ends != both_ends || other.item.kind != ItemKind::track) {
    piece.held_ends |= ends;
  } else {
    piece.held_ends |=
        to_its_ends(piece.item.shape.points.front()) < to_its_ends(piece.item.shape.points.back()) ? 1U : 2U;
  }
}

void CopperJoins::link_fill(const FillPiece& piece, int node) {
  const std::vector<int>& pads = pcb_.nets[net_].pads;
  for (const Spoke& spoke : piece.spokes)
    links_.emplace_back(node, static_cast<int>(std::ranges::find(pads, spoke.pad) - pads.begin()));
  for (Piece& other : pieces_) {
    const Item& item = other.item;
    if ((item.layers & only_layer(piece.layer)) == 0 || !piece.joins(item.shape)) continue;
    if (item.kind == ItemKind::pad &&
        join_of(pcb_.zones[piece.zone], pcb_.pads[item.source]) != PadJoin::solid)
      continue;
    links_.emplace_back(node, other.node);
    other.held_layers |= only_layer(piece.layer);
    if (item.kind == ItemKind::track)
      other.held_ends |= ends_held(item.shape, [&](const Shape& end) { return piece.joins(end); });
  }
}

// Prim's algorithm, in which pads of one group are no distance apart.
std::vector<OpenConnection> CopperJoins::open_connections() const {
  const std::vector<int>& pads = pcb_.nets[net_].pads;
  if (std::count(group_of_.begin(), group_of_.begin() + std::ssize(pads), 0) == std::ssize(pads)) return {};
  struct Outside {
    OpenConnection nearest;
    double distance = std::numeric_limits<double>::infinity();
  };
  std::vector<Outside> outside;
  for (int pad = 1; pad < std::ssize(pads); ++pad) outside.push_back({{0, pad}});

  std::vector<OpenConnection> open;
  for (int latest = 0; !outside.empty();) {
    for (auto& [nearest, distance] : outside) {
      const bool joined = group_of_[latest] == group_of_[nearest.to];
      const double span =
          joined ? -1 : squared_distance(pcb_.pads[pads[latest]].centre, pcb_.pads[pads[nearest.to]].centre);
      if (span < distance) nearest.from = latest;
      distance = std::min(distance, span);
    }
    const auto next = std::ranges::min_element(outside, {}, &Outside::distance);
    if (next->distance >= 0) open.push_back(next->nearest);
    latest = next->nearest.to;
    outside.erase(next);
  }
  return open;
}

std::optional<std::string> CopperJoins::loose_wiring() const {
  if (!pcb_.conventions.stray_wiring_is_open) return std::nullopt;
  std::map<int, LayerSet> via_layers;
  for (const Piece& piece : pieces_) {
    if (piece.item.kind == ItemKind::via) via_layers[piece.node] |= piece.held_layers;
  }
  for (const auto& [node, item, held_ends, held_layers] : pieces_) {
    if (group_of_[node] >= std::ssize(pcb_.nets[net_].pads))
      return describe(pcb_, item) + " is joined to no pad";
    const bool is_loose =
        item.kind == ItemKind::via ? std::popcount(via_layers[node]) < 2 : held_ends != both_ends;
    if (item.is_new && is_loose) return describe(pcb_, item) + " leads nowhere";
  }
  return std::nullopt;
}

}  // namespace wb
