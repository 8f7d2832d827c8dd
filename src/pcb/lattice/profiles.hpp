// The sizes of track and via that nets need on each level. The lattice keeps a map of free room for each.
#pragma once

#include <vector>

#include "copper/rulebook.hpp"
#include "pcb/islands.hpp"
#include "pcb/lattice/lattice.hpp"

namespace wb {

// A net's track or via on one level.
struct Gauge {
  int net = no_net;
  Nanometres width = 0;   // On a track's level.
  int via_type = no_via;  // On a via's.
  int profile = -1;       // -1 if the net may not use the level.
};

struct Gauges {
  Gauge usual;
  Gauge narrow;  // For where the usual one has no room. It may be the same.
};

// Maps cost memory and time, so on a board with many classes similar gauges share a profile, which has room
// only where all of them do.
class Profiles {
 public:
  Profiles(const Rulebook& rules, const Levels& levels, const std::vector<OpenNet>& nets,
           const PassPlan& plan);

  // On any one level.
  int most() const { return most_; }
  int count(int level) const { return static_cast<int>(profiles_[level].size()); }
  const std::vector<Gauge>& members(int level, int profile) const {
    return profiles_[level][profile].members;
  }

  // `job` is a place in the list of nets.
  const Gauges& of(int job, int level) const { return gauges_[job * levels_.count() + level]; }

  // What each level and profile must keep from the item.
  std::vector<Band> bands_round(const Item& obstacle) const;
  // The same from the centre of a track or via of a profile.
  std::vector<Band> bands_round(int level, int profile) const;
  Nanometres longest_reach() const;

  // The gauge's items, for asking the rulebook. Each has the shape of a disc at the origin.
  std::vector<Item> probes_of(const Gauge& gauge, int level) const;

  // The thinnest track that the plan lets the net have anywhere on the level.
  Nanometres least_width(int net, int level) const;

 private:
  struct Probe {
    Item item;
    Nanometres radius = 0;
  };
  struct Profile {
    std::vector<Gauge> members;
    std::vector<Probe> probes;
    double room = 0;  // Its size and clearance.
    std::size_t users = 0;
  };

  Item placed(Item probe) const;
  Gauges track_gauges(int net, int level) const;
  Gauges via_gauges(int net, int level) const;
  void assign(Gauge& gauge, int level);
  void merge_closest(int level);
  Band band_round(const Item& obstacle, int level, int profile) const;
  Nanometres own_via_gap(const Item& obstacle, Nanometres via_radius) const;

  const Rulebook& rules_;
  const Pcb& pcb_;
  Levels levels_;
  const PassPlan& plan_;
  Nanometres finest_width_;
  std::vector<std::vector<Profile>> profiles_;
  std::vector<Gauges> gauges_;
  int most_ = 1;
};

// The class that most pads belong to.
const NetClass& commonest_class(const Pcb& pcb);

// Its width where all tracks are narrowed.
Nanometres slim_width(const Pcb& pcb);

}  // namespace wb
