#include "pcb/profiles.hpp"

#include "pcb/lattice.hpp"

namespace wb {
namespace {

constexpr std::size_t most_profiles = 5;

Profile covering(const Profile& first, const Profile& second) {
  return {std::max(first.track_radius, second.track_radius), std::max(first.via_radius, second.via_radius),
          std::max(first.clearance, second.clearance)};
}

// The share of room that the smaller of the two wastes if they share a profile.
double waste(const Profile& first, const Profile& second) {
  const auto room = [](const Profile& profile) {
    return static_cast<double>(1 + 4 * profile.track_radius + profile.via_radius + 2 * profile.clearance);
  };
  return room(covering(first, second)) / std::min(room(first), room(second));
}

}  // namespace

Profiles::Profiles(const Pcb& pcb) : of_net_(pcb.nets.size()) {
  for (const int net : nets_to_route(pcb)) {
    const NetClass& rules = pcb.class_of(net);
    const Profile wanted{(rules.width + 1) / 2, via_radius(pcb, rules.via), rules.clearance};
    of_net_[net] = static_cast<int>(std::ranges::find(profiles_, wanted) - profiles_.begin());
    if (of_net_[net] == count()) profiles_.push_back(wanted);
    if (profiles_.size() <= most_profiles) continue;

    std::pair closest{0, 1};
    for (int second = 1; second < count(); ++second) {
      for (int first = 0; first < second; ++first) {
        if (waste(profiles_[first], profiles_[second]) <
            waste(profiles_[closest.first], profiles_[closest.second]))
          closest = {first, second};
      }
    }
    const auto [kept, gone] = closest;
    profiles_[kept] = covering(profiles_[kept], profiles_[gone]);
    profiles_.erase(profiles_.begin() + gone);
    for (int& profile : of_net_) profile = profile == gone ? kept : profile - (profile > gone ? 1 : 0);
  }
}

}  // namespace wb
