#include "pcb/finish/finish.hpp"

#include <algorithm>

#include "pcb/finish/steps.hpp"
#include "pcb/tidy.hpp"

namespace wb {
namespace {

void round_to(const Resolution& resolution, Copper& copper) {
  for (Track& track : copper.tracks) {
    for (Point& point : track.points) point = resolution.rounded(point);
    track.points.erase(std::unique(track.points.begin(), track.points.end()), track.points.end());
  }
  std::erase_if(copper.tracks, [](const Track& track) { return track.points.size() < 2; });
  for (Via& via : copper.vias) via.at = resolution.rounded(via.at);
}

// While it lasts, the tracks and vias that were finished before are locked, so that they stay as they are.
class KeptAsFinished {
 public:
  KeptAsFinished(Copper& copper, const Copper& finished) : copper_(copper), finished_(finished) {
    lock(true);
  }
  KeptAsFinished(const KeptAsFinished&) = delete;
  KeptAsFinished& operator=(const KeptAsFinished&) = delete;
  ~KeptAsFinished() { lock(false); }

 private:
  void lock(bool is_locked) {
    for (Track& track : copper_.tracks) {
      const auto is_it = [&](const Track& old) {
        return !old.is_locked && old.layer == track.layer && old.width == track.width &&
               (old.points == track.points ||
                std::equal(old.points.begin(), old.points.end(), track.points.rbegin(), track.points.rend()));
      };
      if (std::ranges::any_of(finished_.tracks, is_it)) track.is_locked = is_locked;
    }
    for (Via& via : copper_.vias) {
      const auto is_it = [&](const Via& old) {
        return !old.is_locked && old.at == via.at && old.type == via.type;
      };
      if (std::ranges::any_of(finished_.vias, is_it)) via.is_locked = is_locked;
    }
  }

  Copper& copper_;
  const Copper& finished_;
};

class NetFinisher {
 public:
  NetFinisher(Wiring& wiring, int net, const Survey& survey, const Copper& finished)
      : finished_(finished),
        wiring_(wiring),
        index_(wiring.index()),
        net_(net),
        survey_(survey),
        copper_(wiring.of(net)) {}

  // Returns whether the net changed.
  bool improve(bool is_first) {
    const Copper before = copper_;
    const std::pair<int, int> open = open_counts();
    // Its own vias would be in the way of their new places.
    wiring_.set(net_, {});
    if (is_first) copper_ = knitted(index_, net_, std::move(copper_));
    if (reshape()) prune();
    // Something relied on a track's middle, or on a via's place in a plane.
    const std::pair<int, int> now = open_counts();
    if (now.first > open.first || now.second > open.second) copper_ = before;
    wiring_.set(net_, copper_);
    return !is_same(copper_, before);
  }

  void widen_and_prune() {
    wiring_.set(net_, {});
    prune();
    {
      const KeptAsFinished kept(copper_, finished_);
      widen(index_, net_, copper_);
    }
    wiring_.set(net_, knitted(index_, net_, std::move(copper_)));
  }

 private:
  // Returns whether a via was left idle.
  bool reshape() {
    const KeptAsFinished kept(copper_, finished_);
    smooth_tracks(index_, net_, copper_);
    move_joints(index_, net_, copper_);
    return spare_vias(index_, net_, copper_);
  }

  std::pair<int, int> open_counts() const {
    const int unaided = Joins(index_.pcb(), net_, copper_, survey_.planes_of(net_)).open_count();
    if (unaided == 0 || survey_.fill_of(net_).empty()) return {unaided, unaided};
    return {unaided, Joins(index_.pcb(), net_, copper_, survey_.fill_of(net_)).open_count()};
  }

  void prune() {
    copper_ = knitted(index_, net_,
                      pruned(index_.pcb(), net_, copper_, survey_.fill_of(net_), survey_.planes_of(net_)));
  }

  const Copper& finished_;
  Wiring& wiring_;
  const CopperIndex& index_;
  int net_;
  const Survey& survey_;
  Copper copper_;
};

bool has_narrow_track(const Wiring& wiring, int net) {
  const NetClass& rules = wiring.pcb().class_of(net);
  return std::ranges::any_of(wiring.of(net).tracks, [&](const Track& track) {
    return track.width < rules.asked_width.value_or(rules.width);
  });
}

}  // namespace

void finish_nets(Wiring& wiring, const std::vector<int>& nets, const std::vector<Copper>& finished,
                 const Survey& survey, const Stop& stop) {
  constexpr int passes = 3;  // A track that moves leaves room for its neighbours.
  // Widths first, before other tracks are pulled into the room that they need.
  for (const int net : nets) {
    if (has_narrow_track(wiring, net) && !stop.requested())
      NetFinisher(wiring, net, survey, finished[net]).widen_and_prune();
  }
  std::vector<int> changing = nets;
  for (int pass = 0; pass < passes; ++pass)
    std::erase_if(changing, [&](int net) {
      return stop.requested() || !NetFinisher(wiring, net, survey, finished[net]).improve(pass == 0);
    });
  for (const int net : nets) {
    if (!stop.requested()) NetFinisher(wiring, net, survey, finished[net]).widen_and_prune();
  }
}

void make_ready_to_write(Wiring& wiring, int net) {
  Copper copper = wiring.of(net);
  divide_at_areas(wiring.index(), net, copper);
  round_to(wiring.pcb().resolution, copper);
  wiring.set(net, std::move(copper));
}

}  // namespace wb
