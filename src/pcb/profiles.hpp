// The sizes of wire that a board's net classes need. The lattice keeps a map of free room for each.
#pragma once

#include <vector>

#include "copper/pcb.hpp"

namespace wb {

struct Profile {
  Nanometres track_radius = 0;
  Nanometres via_radius = 0;
  Nanometres clearance = 0;

  friend bool operator==(const Profile&, const Profile&) = default;
};

// Maps cost memory and time, so on a board with many classes similar ones share the larger of their sizes.
class Profiles {
 public:
  explicit Profiles(const Pcb& pcb);

  int count() const { return static_cast<int>(profiles_.size()); }
  const Profile& operator[](int index) const { return profiles_[index]; }
  int of_net(int net) const { return of_net_[net]; }

 private:
  std::vector<Profile> profiles_;
  std::vector<int> of_net_;
};

}  // namespace wb
