#include "pcb/lattice/profiles.hpp"

#include <bit>
#include <functional>
#include <map>
#include <tuple>

#include "copper/direction.hpp"

namespace wb {
namespace {

constexpr std::size_t most_profiles = 5;

// Boards often give no least width, or one that nobody could make.
constexpr Nanometres thinnest_track = 100'000;

Nanometres finest_width(const Pcb& pcb) {
  Nanometres finest = commonest_class(pcb).width;
  for (const int net : nets_to_route(pcb)) finest = std::min(finest, pcb.class_of(net).width);
  return finest;
}

}  // namespace

const NetClass& commonest_class(const Pcb& pcb) {
  std::vector<std::size_t> pads(pcb.classes.size());
  std::vector<bool> is_poured(pcb.nets.size());
  for (const Zone& zone : pcb.zones) {
    if (zone.net != no_net) is_poured[zone.net] = true;
  }
  for (const int net : nets_to_route(pcb))
    pads[pcb.nets[net].net_class] += is_poured[net] ? 1 : pcb.nets[net].pads.size();
  return pcb.classes[std::ranges::max_element(pads) - pads.begin()];
}

Nanometres slim_width(const Pcb& pcb) {
  const Nanometres usual = commonest_class(pcb).width;
  if (!pcb.steering.may_narrow || !pcb.limits.track_width) return usual;
  return std::min(
      usual, pcb.resolution.rounded_up(std::max({usual * 3 / 5, *pcb.limits.track_width, thinnest_track})));
}

Profiles::Profiles(const Rulebook& rules, const Levels& levels, const std::vector<OpenNet>& nets,
                   const PassPlan& plan)
    : rules_(rules),
      pcb_(rules.pcb()),
      levels_(levels),
      plan_(plan),
      finest_width_(finest_width(pcb_)),
      profiles_(levels.count()) {
  std::map<int, std::size_t> first_of_group;
  for (const OpenNet& open : nets) {
    const auto [first, is_new] = first_of_group.try_emplace(rules.net_groups()[open.net], gauges_.size());
    for (int level = 0; level < levels.count(); ++level) {
      if (!is_new) {
        gauges_.push_back(Gauges(gauges_[first->second + level]));
        if (gauges_.back().usual.profile >= 0) ++profiles_[level][gauges_.back().usual.profile].users;
        continue;
      }
      Gauges& gauges = gauges_.emplace_back(levels.is_via(level) ? via_gauges(open.net, level)
                                                                 : track_gauges(open.net, level));
      assign(gauges.usual, level);
      assign(gauges.narrow, level);
    }
  }
  for (int level = 0; level < levels.count(); ++level) {
    while (profiles_[level].size() > most_profiles) merge_closest(level);
    most_ = std::max(most_, count(level));
  }
}

Item Profiles::placed(Item probe) const {
  const Nanometres radius = probe.shape.radius;
  probe.shape = plan_.is_cautious ? shape_of(plan_.area) : Shape{};
  probe.shape.radius = radius;
  return probe;
}

std::vector<Item> Profiles::probes_of(const Gauge& gauge, int level) const {
  std::vector<Item> items =
      levels_.is_via(level)
          ? via_items(pcb_, gauge.net, {{}, gauge.via_type})
          : std::vector{segment_item(gauge.net, levels_.layers[level], gauge.width, {}, {})};
  for (Item& item : items) {
    double farthest = 0;
    for (const Point& corner : item.shape.points) farthest = std::max(farthest, distance({}, corner));
    item.shape = {{Point{}}, item.shape.radius + static_cast<Nanometres>(std::ceil(farthest))};
    item.source = -1;
    item.is_probe = true;
  }
  return items;
}

Nanometres Profiles::least_width(int net, int level) const {
  const SizeRange range = rules_.width(placed(probes_of({net}, level).front()));
  if (!pcb_.steering.may_narrow) return range.usual;
  return std::min(range.usual, pcb_.resolution.rounded_up(std::max(range.least.value, thinnest_track)));
}

Gauges Profiles::track_gauges(int net, int level) const {
  const int layer = levels_.layers[level];
  if ((pcb_.class_of(net).layers & only_layer(layer)) == 0) return {};
  const Nanometres usual =
      pcb_.resolution.rounded_up(rules_.width(placed(probes_of({net}, level).front())).usual);
  const Nanometres floor = plan_.narrowing == Narrowing::to_finest_class ? finest_width_ : 0;
  const Nanometres narrow = std::min(usual, std::max(floor, least_width(net, level)));
  const bool is_slim = plan_.narrowing == Narrowing::everywhere;
  return {{net, is_slim ? std::max(narrow, std::min(usual, slim_width(pcb_))) : usual}, {net, narrow}};
}

Gauges Profiles::via_gauges(int net, int level) const {
  const NetClass& rules = pcb_.class_of(net);
  std::vector<int> types{rules.via};
  types.insert(types.end(), rules.other_vias.begin(), rules.other_vias.end());
  std::erase_if(types, [&](int type) {
    return type == no_via || via_span(pcb_.via_types[type]) != levels_.via_spans[level - levels_.first_via()];
  });
  const auto is_allowed = [&](int type) {
    return std::ranges::none_of(probes_of({net, 0, type}, level), [&](const Item& probe) {
      return rules_.objection(placed(probe)).has_value();
    });
  };
  // If none is allowed at large, one may still be in some area, which the map of free room knows.
  if (std::ranges::any_of(types, is_allowed)) std::erase_if(types, std::not_fn(is_allowed));
  if (types.empty()) return {};
  const bool may_shrink = pcb_.steering.may_narrow && plan_.narrowing != Narrowing::to_finest_class;
  const int smallest = std::ranges::min(types, {}, [&](int type) { return via_radius(pcb_, type); });
  const int narrow = may_shrink ? smallest : types.front();
  return {{net, 0, plan_.narrowing >= Narrowing::every_via ? narrow : types.front()}, {net, 0, narrow}};
}

void Profiles::assign(Gauge& gauge, int level) {
  if (gauge.net == no_net) return;
  const auto key = [&](const Gauge& of) {
    const NetClass& rules = pcb_.class_of(of.net);
    return std::tuple(of.width, of.via_type, rules.clearance, rules.asked_clearance,
                      pcb_.custom_rules.empty() ? 0 : rules_.net_groups()[of.net]);
  };
  std::vector<Profile>& profiles = profiles_[level];
  const auto same =
      std::ranges::find(profiles, key(gauge), [&](const Profile& of) { return key(of.members.front()); });
  gauge.profile = static_cast<int>(same - profiles.begin());
  if (same != profiles.end()) return;
  Profile profile{.members = {gauge}, .users = 1};
  for (const Item& item : probes_of(gauge, level))
    profile.probes.push_back({placed(item), item.shape.radius});
  Item stranger = profile.probes.front().item;
  stranger.net = no_net;
  const Limit space = rules_.clearance(profile.probes.front().item, stranger).value_or(Limit{});
  profile.room = static_cast<double>(1 + 2 * profile.probes.front().radius + 2 * space.value);
  profiles.push_back(std::move(profile));
}

void Profiles::merge_closest(int level) {
  std::vector<Profile>& profiles = profiles_[level];
  const auto waste = [&](std::pair<int, int> pair) {
    const auto [small, large] =
        std::minmax(profiles[pair.first], profiles[pair.second],
                    [](const Profile& a, const Profile& b) { return a.room < b.room; });
    return (large.room / small.room - 0.99) * std::sqrt(static_cast<double>(small.users));
  };
  std::pair closest{0, 1};
  for (int second = 1; second < count(level); ++second) {
    for (int first = 0; first < second; ++first) {
      if (waste({first, second}) < waste(closest)) closest = {first, second};
    }
  }
  const auto [kept, gone] = closest;
  std::ranges::copy(profiles[gone].members, std::back_inserter(profiles[kept].members));
  std::ranges::copy(profiles[gone].probes, std::back_inserter(profiles[kept].probes));
  profiles[kept].room = std::max(profiles[kept].room, profiles[gone].room);
  profiles[kept].users += profiles[gone].users;
  profiles.erase(profiles.begin() + gone);
  for (int profile = 0; profile < count(level); ++profile) {
    for (Gauge& member : profiles[profile].members) member.profile = profile;
  }
  for (std::size_t at = level; at < gauges_.size(); at += levels_.count()) {
    for (int* profile : {&gauges_[at].usual.profile, &gauges_[at].narrow.profile})
      *profile = *profile == gone ? kept : *profile - (*profile > gone ? 1 : 0);
  }
}

// Two holes need a wall between them. Beside a surface pad a via only has to stay out of the solder, and a
// pad that can hold it, such as one that draws heat, may be drilled if nothing else helps.
Nanometres Profiles::own_via_gap(const Item& obstacle, Nanometres via_radius) const {
  const Nanometres clearance = pcb_.class_of(obstacle.net).clearance;
  if (obstacle.kind == ItemKind::via) return clearance / 2;
  if (obstacle.kind != ItemKind::pad) return -1;
  const Pad& pad = pcb_.pads[obstacle.source];
  if (pad.hole || !std::has_single_bit(obstacle.layers)) return clearance / 2;
  const bool holds_a_via =
      depth_in(obstacle.shape, middle_of(obstacle.shape)) >= static_cast<double>(via_radius);
  if (plan_.has_every_via && holds_a_via) return -1;
  const Nanometres mask = std::max(pad.mask[0], pad.mask[1]).value_or(0);
  return plan_.narrowing == Narrowing::everywhere ? safety_margin
                                                  : std::max(clearance / 4, mask + 10 * safety_margin);
}

Band Profiles::band_round(const Item& obstacle, int level, int profile) const {
  constexpr Nanometres surroundings = 500'000;
  Band band{level, profile};
  for (const auto& [item, radius] : profiles_[level][profile].probes) {
    if ((item.layers & obstacle.layers) == 0) continue;
    Item probe{item.kind, item.net, -1, item.layers, {}, item.via_type, item.is_hole, false, true, true};
    if (!pcb_.custom_rules.empty()) {
      const bool is_anywhere = obstacle.is_probe && obstacle.source == -1;
      probe.shape = is_anywhere ? item.shape : shape_of(bounds(obstacle.shape).grown(radius + surroundings));
    }
    if (const auto limit = rules_.clearance(probe, obstacle))
      band.need = std::max(band.need, radius + limit->value + safety_margin);
    if (obstacle.net == no_net || obstacle.is_probe) continue;
    probe.net = obstacle.net;
    probe.is_probe = false;
    if (const auto limit = rules_.clearance(probe, obstacle))
      band.own_need = std::max(band.own_need, radius + limit->value + safety_margin);
    const Nanometres own_gap = levels_.is_via(level) && !item.is_hole ? own_via_gap(obstacle, radius) : -1;
    if (own_gap >= 0) band.own_need = std::max(band.own_need, radius + own_gap);
  }
  band.need = std::max(band.need, band.own_need);
  return band;
}

std::vector<Band> Profiles::bands_round(const Item& obstacle) const {
  std::vector<Band> bands;
  for (int level = 0; level < levels_.count(); ++level) {
    for (int profile = 0; profile < count(level); ++profile) {
      const Band band = band_round(obstacle, level, profile);
      if (band.need > 0) bands.push_back(band);
    }
  }
  return bands;
}

std::vector<Band> Profiles::bands_round(int level, int profile) const {
  std::map<std::pair<int, int>, Nanometres> needs;
  for (const auto& [item, radius] : profiles_[level][profile].probes) {
    for (const Band& band : bands_round(item)) {
      Nanometres& need = needs[{band.level, band.profile}];
      need = std::max(need, radius + band.need);
    }
  }
  std::vector<Band> bands;
  bands.reserve(needs.size());
  for (const auto& [map, need] : needs) bands.push_back({map.first, map.second, need});
  return bands;
}

Nanometres Profiles::longest_reach() const {
  Nanometres longest = 0;
  for (int level = 0; level < levels_.count(); ++level) {
    for (int profile = 0; profile < count(level); ++profile) {
      for (const Band& band : bands_round(level, profile)) longest = std::max(longest, band.need);
    }
  }
  return longest;
}

}  // namespace wb
