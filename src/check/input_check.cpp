#include "check/input_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/copper_rules.hpp"
#include "copper/wording.hpp"
#include "model/disjoint_sets.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

constexpr std::size_t most_lines = 100;

class ShortFinder {
 public:
  ShortFinder(const Pcb& pcb, const CopperRules& rules)
      : pcb_(pcb), items_(rules.items()), netless_(items_.size()) {
    for (const auto& [first, second] : rules.netless_contacts()) netless_.join(first, second);
  }

  // Returns whether the contact is a short. Wiring with no net is one only when it has touched a second net.
  bool note_contact(int first, int second) {
    if (!items_[first].is_wiring() || (items_[second].is_wiring() && items_[second].net == no_net))
      std::swap(first, second);
    const Item& wire = items_[first];
    const Item& other = items_[second];
    if (!wire.is_wiring() || other.net == no_net) return false;
    const int net = wire.net != no_net
                        ? wire.net
                        : net_of_netless_.try_emplace(netless_.find(first), other.net).first->second;
    if (net == other.net) return false;
    if (shorted_.insert(std::minmax({net, other.net})).second && lines.size() < most_lines) {
      lines.push_back(
          fmt::format("between nets '{}' and '{}', {} touches {}; move or remove it, or use --rip conflicts",
                      printable(pcb_.nets[net].name), printable(pcb_.nets[other.net].name),
                      describe(pcb_, wire), describe(pcb_, other)));
    }
    return true;
  }

  std::vector<std::string> lines;

 private:
  const Pcb& pcb_;
  const std::vector<Item>& items_;
  DisjointSets netless_;
  std::map<int, int> net_of_netless_;
  std::set<std::pair<int, int>> shorted_;
};

}  // namespace

InputFaults check_input(const Pcb& pcb) {
  const std::vector<Copper> nothing_added;
  const CopperRules rules(pcb, nothing_added);
  ShortFinder shorts(pcb, rules);
  // For each pad, track and via, its worst breach: a short, then a touch, then by how much is missing.
  std::map<std::tuple<ItemKind, int, int>, std::pair<double, std::string>> worst;
  for (int index = 0; index < std::ssize(rules.items()); ++index) {
    const Item& item = rules.items()[index];
    for (const Breach& breach : rules.breaches_of(index)) {
      const double weight = breach.touched < 0                           ? breach.shortfall
                            : shorts.note_contact(index, breach.touched) ? 3
                                                                         : 2;
      auto& [heaviest, line] = worst[{item.kind, item.net, item.source}];
      if (line.empty() || weight > heaviest)
        std::tie(heaviest, line) = std::pair(weight, describe_with_net(pcb, item) + " " + breach.what);
    }
  }
  std::vector<std::pair<double, std::string>> ranked;
  ranked.reserve(worst.size());
  for (auto& [item, breach] : worst) ranked.push_back(std::move(breach));
  std::ranges::stable_sort(ranked, std::greater{}, &std::pair<double, std::string>::first);
  InputFaults faults{.shorts = std::move(shorts.lines)};
  for (std::size_t index = 0; index < std::min(ranked.size(), most_lines); ++index)
    faults.violations.push_back(std::move(ranked[index].second));
  if (ranked.size() > most_lines) faults.violations.emplace_back("further violations are left out");
  return faults;
}

}  // namespace wb
