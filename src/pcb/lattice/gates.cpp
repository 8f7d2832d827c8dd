#include "pcb/lattice/gates.hpp"

#include <set>
#include <tuple>

namespace wb {
namespace {

constexpr int most_lanes = 3;
constexpr double longest_gate = 6e6;
constexpr std::size_t most_post_corners = 100;
constexpr Nanometres gate_margin = safety_margin / 4;

// What stands at one side of a gap.
struct Post {
  const Item* item = nullptr;
  double need = 0;  // From its core to the middle of a track.
};

class GateFinder {
 public:
  GateFinder(const Lattice& lattice, const FreeRoom& room, const CopperIndex& obstacles, const Gauge& gauge,
             int level, Nanometres track_pitch, std::vector<Stub>& stubs)
      : lattice_(lattice),
        is_free_([&room, profile = gauge.profile](Node node) {
          return room[room.slot(profile, node)].owner == NodeAccess::anyone;
        }),
        rules_{lattice,     obstacles, gauge.net,   lattice.levels.layers[level],
               gauge.width, is_free_,  gate_margin, true},
        profile_(gauge.profile),
        track_pitch_(static_cast<double>(track_pitch)),
        stubs_(stubs) {}

  void add_between(const Post& first, const Post& second) {
    const auto [from, to] = nearest_points(first.item->shape, second.item->shape);
    const double room = distance(from, to) - first.need - second.need;
    const int lanes = static_cast<int>(std::floor(room / track_pitch_)) + 1;
    const bool is_at_edge = first.item->kind == ItemKind::edge || second.item->kind == ItemKind::edge;
    if (room < 0 || lanes > (is_at_edge ? 1 : most_lanes)) return;
    const Direction across = Direction::between(from, to);
    const Point start = across.from(from, first.need);
    const double spare = room - (lanes - 1) * track_pitch_;
    if (lattice_has_lanes(start, across, room, lanes, spare)) return;
    for (int lane = 0; lane < lanes; ++lane) {
      const Point middle = across.from(start, lane * track_pitch_ + (lane + 1) * spare / (lanes + 1));
      add_gate(rules_.obstacles.pcb().resolution.rounded(middle), across.turned_90(), first, second);
    }
  }

 private:
  bool lattice_has_lanes(Point start, Direction across, double room, int lanes, double spare) const {
    const auto pitch = static_cast<double>(lattice_.pitch);
    const double eighths = across.degrees() / 45;
    if (std::abs(eighths - std::round(eighths)) > 0.01) return spare > pitch;
    const double spacing = std::llround(eighths) % 2 == 0 ? pitch : pitch / std::numbers::sqrt2;
    const double low = Direction::at_degrees(45 * std::round(eighths)).ahead(lattice_.origin, start);
    const double first = std::ceil((low + safety_margin) / spacing) * spacing;
    return first + (lanes - 1) * std::ceil(track_pitch_ / spacing) * spacing <= low + room - safety_margin;
  }

  void add_gate(Point middle, Direction along, const Post& first, const Post& second) {
    const Nanometres cell = lattice_.pitch / 2;
    if (!lattice_.area().overlaps({middle, middle}) || !rules_.fits({middle, middle}, gate_margin)) return;
    if (!taken_.emplace(middle.x / cell, middle.y / cell).second) return;
    const std::size_t before = stubs_.size();
    const int gate = before == 0 ? 0 : (stubs_.back().gate | 1) + 1;
    for (int side = 0; side < 2; ++side, along = along.reversed()) {
      // Past a round post the gap soon widens, and past a straight one only at its end.
      const auto end_of = [&](const Post& post) {
        return extent(post.item->shape, middle, along) - 0.75 * static_cast<double>(post.item->shape.radius);
      };
      const double nearest = std::max(0.0, std::min(end_of(first), end_of(second)));
      const std::size_t side_start = stubs_.size();
      if (nearest < longest_gate)
        add_stubs_along(rules_, middle, along, {nearest, nearest + 2.5 * track_pitch_, 0, 1}, stubs_);
      if (stubs_.size() == side_start) return stubs_.resize(before);
      for (Stub& stub : std::span(stubs_).subspan(side_start))
        std::tie(stub.gate, stub.profile) = std::pair(gate + side, profile_);
    }
  }

  const Lattice& lattice_;
  std::function<bool(Node)> is_free_;
  StubRules rules_;
  int profile_;
  double track_pitch_;
  std::vector<Stub>& stubs_;
  std::set<std::pair<Nanometres, Nanometres>> taken_;
};

Nanometres need_in(const std::vector<Band>& bands, int level, int profile) {
  const auto is_it = [&](const Band& band) { return band.level == level && band.profile == profile; };
  const auto band = std::ranges::find_if(bands, is_it);
  return band == bands.end() ? 0 : band->need;
}

}  // namespace

void add_gates(const Lattice& lattice, const Profiles& profiles, const FreeRoom& room,
               const CopperIndex& obstacles, const Stop& stop, std::vector<Stub>& stubs) {
  std::vector<std::pair<const Item*, std::vector<Band>>> near;
  for (const ItemId id : obstacles.near(lattice.area())) {
    const Item& item = obstacles[id];
    const bool is_in_copper = item.is_hole && item.net != no_net;
    if (!is_in_copper && item.shape.points.size() <= most_post_corners)
      near.emplace_back(&item, profiles.bands_round(item));
  }
  for (int level = 0; level < lattice.levels.first_via(); ++level) {
    for (int profile = 0; profile < profiles.count(level); ++profile) {
      if (profiles.members(level, profile).size() > 1) continue;
      const Nanometres track_pitch = need_in(profiles.bands_round(level, profile), level, profile);
      std::vector<Post> posts;
      std::vector<Box> boxes;
      for (const auto& [item, bands] : near) {
        const Nanometres need = need_in(bands, level, profile);
        if (need == 0 || (item->is_new && item->kind == ItemKind::track)) continue;
        posts.push_back(
            {item, static_cast<double>(item->shape.radius + need - safety_margin + gate_margin + 2)});
        boxes.push_back(bounds(item->shape).grown(need + most_lanes * track_pitch / 2));
      }
      const BoxTree tree(boxes);
      GateFinder finder(lattice, room, obstacles, profiles.members(level, profile).front(), level,
                        track_pitch, stubs);
      for (int post = 0; post < std::ssize(posts) && !stop.requested(); ++post) {
        for (const int other : tree.overlapping(boxes[post])) {
          if (other < post) finder.add_between(posts[other], posts[post]);
        }
      }
    }
  }
}

}  // namespace wb
