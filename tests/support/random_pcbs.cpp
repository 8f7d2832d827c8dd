#include "support/random_pcbs.hpp"

#include <set>
#include <string>

#include "copper/direction.hpp"
#include "model/position.hpp"

namespace wb::test {
namespace {

// A cell holds the largest pad, via or track with the largest clearance round it.
constexpr Nanometres cell = 1'500'000;
constexpr int rows = 6;
constexpr int cols = 8;

Point centre_of(const Position& at) { return {(at.col + 1) * cell + 37'000, (at.row + 1) * cell - 11'000}; }

Shape turned_box(Point centre, double half_length, double half_width, double degrees) {
  const Direction along = Direction::at_degrees(degrees);
  Shape box{.filled = true};
  for (const auto& [ahead, aside] : {std::pair(1, 1), std::pair(-1, 1), std::pair(-1, -1), std::pair(1, -1)})
    box.points.push_back(along.turned_90().from(along.from(centre, ahead * half_length), aside * half_width));
  return box;
}

class Planter {
 public:
  Planter(Random& random, int layers) : random_(random), layers_(layers) {
    pcb_.resolution.steps_per_unit = 1000;
    pcb_.outline = {shape_of({{0, 0}, {(cols + 1) * cell, (rows + 1) * cell}}).points};
    pcb_.limits = {.hole_clearance = 250'000, .hole_to_hole = 250'000};
    ViaType via{.name = "via", .drill = 300'000};
    for (int layer = 0; layer < layers; ++layer) {
      pcb_.layers.push_back({"L" + std::to_string(layer)});
      via.shapes.push_back({layer, {{Point{}}, 300'000}});
    }
    pcb_.via_types = {via};
    const int type = layers > 1 ? 0 : no_via;
    pcb_.classes = {
        {"plain", 200'000, 200'000, type}, {"wide", 500'000, 250'000, type}, {"far", 150'000, 400'000, type}};
  }

  Pcb plant() && {
    for (int tries = 0; tries < 10; ++tries) add_net();
    for (int tries = 0; tries < 4; ++tries) {
      const Position at = random_place();
      if (take(at))
        pcb_.keepouts.push_back({{at.layer, turned_box(centre_of(at), 4e5, 3e5, random_.below(180))}});
    }
    return std::move(pcb_);
  }

 private:
  Position random_place() { return {random_.below(rows), random_.below(cols), random_.below(layers_)}; }

  bool take(const Position& at) {
    return at.row >= 0 && at.row < rows && at.col >= 0 && at.col < cols && taken_.insert(at).second;
  }

  bool take_other_layers(const Position& at) {
    for (int layer = 0; layer < layers_; ++layer) {
      if (layer != at.layer && taken_.contains({at.row, at.col, layer})) return false;
    }
    for (int layer = 0; layer < layers_; ++layer) taken_.insert({at.row, at.col, layer});
    return layers_ > 1;
  }

  void add_pad(const Position& at, bool may_drill) {
    const int net = static_cast<int>(pcb_.nets.size()) - 1;
    const double turn = 15 * random_.below(12);
    Pad pad{.name = "P" + std::to_string(pcb_.pads.size()), .centre = centre_of(at), .net = net};
    pad.relief = {.hub = pad.centre, .turn = turn, .widest_spoke = 500'000};
    if (may_drill && random_.below(3) == 0 && take_other_layers(at)) {
      pad.hole = Shape{{pad.centre}, 250'000};
      for (int layer = 0; layer < layers_; ++layer) pad.shapes.push_back({layer, {{pad.centre}, 450'000}});
    } else {
      pad.shapes.push_back({at.layer, turned_box(pad.centre, 4e5, 2.5e5, turn)});
    }
    pcb_.nets[net].pads.push_back(static_cast<int>(pcb_.pads.size()));
    pcb_.pads.push_back(std::move(pad));
  }

  void add_net() {
    Position at = random_place();
    if (!take(at)) return;
    PcbNet& net = pcb_.nets.emplace_back(PcbNet{"N" + std::to_string(pcb_.nets.size()), random_.below(3)});
    const bool is_wired = random_.below(4) == 0;
    add_pad(at, true);
    for (int steps = 4 + random_.below(12); steps > 0; --steps) {
      const int sign = 2 * random_.below(2) - 1;
      const Position next = random_.below(2) == 0 ? Position{at.row + sign, at.col, at.layer}
                                                  : Position{at.row, at.col + sign, at.layer};
      if (!take(next)) continue;
      if (is_wired && random_.below(4) != 0)
        net.wiring.tracks.push_back(
            {at.layer, pcb_.classes[net.net_class].width, {centre_of(at), centre_of(next)}});
      at = next;
      if (steps <= 2 || random_.below(5) == 0) {
        add_pad(at, true);
      } else if (random_.below(4) == 0 && take_other_layers(at)) {
        at.layer = random_.below(layers_);
        if (is_wired) net.wiring.vias.push_back({centre_of(at)});
      }
    }
  }

  Random& random_;
  int layers_;
  Pcb pcb_;
  std::set<Position> taken_;
};

}  // namespace

Pcb planted_pcb(Random& random, int layers) { return Planter(random, layers).plant(); }

void add_random_zones(Random& random, Pcb& pcb, int count) {
  for (; count > 0; --count) {
    Zone zone{.net = random.below(std::min(2, static_cast<int>(pcb.nets.size()))),
              .layer = random.below(static_cast<int>(pcb.layers.size()))};
    const Point centre{random.below(cols * cell), random.below(rows * cell)};
    const double length = 3e6 + random.below(8'000'000);
    const double width = 2e6 + random.below(6'000'000);
    zone.outline = turned_box(centre, length, width, random.below(90)).points;
    zone.priority = random.below(3);
    zone.clearance = 200'000 + 100'000 * random.below(3);
    zone.min_width = 200'000 + 50'000 * random.below(3);
    zone.join = random.below(3) == 0 ? PadJoin::solid : PadJoin::thermal;
    zone.thermal_gap = 300'000;
    zone.spoke_width = 400'000;
    pcb.zones.push_back(std::move(zone));
  }
}

}  // namespace wb::test
