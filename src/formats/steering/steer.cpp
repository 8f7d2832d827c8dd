#include "formats/steering/steer.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "copper/rip.hpp"
#include "formats/steering/signal_rules.hpp"
#include "formats/text/nearest.hpp"
#include "formats/text/source_text.hpp"

namespace wb {
namespace {

// People often leave out the sheet that KiCad puts before a name, so the end alone counts too.
[[noreturn]] void refuse_name(const WrittenName& name, std::string_view kind,
                              const std::vector<std::string_view>& known) {
  constexpr std::size_t compared_size = 80;
  const std::string_view written = std::string_view(name.text).substr(0, compared_size);
  const auto distance_to = [&](std::string_view candidate) {
    return std::min(edit_distance(written, candidate.substr(0, compared_size)),
                    edit_distance(written, candidate.substr(candidate.rfind('/') + 1, compared_size)));
  };
  Problem problem = name.where;
  problem.message =
      fmt::format("{} in {} matches no {} of the board", quoted_text(name.text), problem.message, kind);
  if (!known.empty())
    problem.message += "; the nearest is " + quoted_text(*std::ranges::min_element(known, {}, distance_to));
  throw InputError(problem);
}

// A name such as D[0] is taken as it stands, where the board has it.
std::set<int> indices_named(const WrittenNames& names, std::string_view kind,
                            const std::multimap<std::string, int>& known) {
  std::set<int> indices;
  for (const WrittenName& name : names) {
    const bool is_exact = known.contains(name.text);
    bool is_found = false;
    for (const auto& [candidate, index] : known) {
      if (is_exact ? candidate != name.text : ::fnmatch(name.text.c_str(), candidate.c_str(), 0) != 0)
        continue;
      indices.insert(index);
      is_found = true;
    }
    if (is_found) continue;
    std::vector<std::string_view> all;
    all.reserve(known.size());
    for (const auto& entry : known) all.emplace_back(entry.first);
    refuse_name(name, kind, all);
  }
  return indices;
}

class Steerer {
 public:
  explicit Steerer(PcbFile& file) : file_(file), pcb_(file.pcb), layers_(file.other_layer_names) {
    for (int net = 0; net < std::ssize(pcb_.nets); ++net) nets_.emplace(pcb_.nets[net].name, net);
    for (int layer = 0; layer < std::ssize(pcb_.layers); ++layer)
      layers_.emplace(pcb_.layers[layer].name, layer);
  }

  void choose_nets(const SteeringRequest& request) {
    for (PcbNet& net : pcb_.nets) net.is_chosen = request.only.empty();
    for (const int net : indices_named(request.only, "net", nets_)) pcb_.nets[net].is_chosen = true;
    for (const int net : indices_named(request.skip, "net", nets_)) pcb_.nets[net].is_chosen = false;
    if ((!request.only.empty() || !request.skip.empty()) && nets_to_route(pcb_).empty())
      file_.warnings.emplace_back("none of the nets that are chosen has two pads, so nothing is routed");
  }

  // Nets that are asked the same, and had the same class, share a new class.
  void apply_rules(const std::vector<NetRule>& rules) {
    std::map<int, NetClass> asked;
    std::vector<std::set<int>> nets_of_rule;
    for (const NetRule& rule : rules) {
      LayerSet layers = 0;
      for (const int layer : indices_named(rule.layers, "copper layer", layers_)) layers |= only_layer(layer);
      for (const int net : nets_of_rule.emplace_back(indices_named(rule.nets, "net", nets_))) {
        NetClass& own = asked.try_emplace(net, pcb_.class_of(net)).first->second;
        if (rule.width) own.asked_width = rule.width;
        if (rule.min_width) own.asked_min_width = rule.min_width;
        if (rule.clearance) own.asked_clearance = *rule.clearance;
        if (layers != 0) own.asked_layers = layers;
      }
    }
    std::map<std::tuple<int, std::optional<Nanometres>, std::optional<Nanometres>, Nanometres, LayerSet>, int>
        made;
    for (auto& [net, own] : asked) {
      keep_board_limits(net, own);
      int& index = pcb_.nets[net].net_class;
      const auto [entry, is_new] = made.try_emplace(
          {index, own.asked_width, own.asked_min_width, own.asked_clearance, own.asked_layers},
          static_cast<int>(pcb_.classes.size()));
      if (is_new) pcb_.classes.push_back(std::move(own));
      index = entry->second;
    }
    ask_signal_rules(file_, rules, nets_of_rule);
  }

 private:
  void keep_board_limits(int net, NetClass& own) {
    const auto warn_below = [&](std::string_view key, Nanometres value, Nanometres limit) {
      if (value >= limit || !warned_.emplace(key, value).second) return;
      file_.warnings.push_back(
          fmt::format("a rule cannot loosen the board's limits: net {} keeps {} mm, not the {} of {} mm",
                      quoted_text(pcb_.nets[net].name), static_cast<double>(limit) / 1e6, key,
                      static_cast<double>(value) / 1e6));
    };
    const Nanometres least = pcb_.limits.track_width.value_or(own.width);
    const auto raise = [&](std::string_view key, std::optional<Nanometres>& width) {
      if (!width) return;
      warn_below(key, *width, least);
      width = pcb_.resolution.rounded_up(std::max(*width, least));
    };
    raise("width", own.asked_width);
    raise("min_width", own.asked_min_width);
    if (own.asked_min_width > own.asked_width.value_or(own.width)) own.asked_width = own.asked_min_width;
    if (own.asked_clearance > 0)
      warn_below("clearance", own.asked_clearance, std::max(own.clearance, pcb_.limits.clearance));
  }

  PcbFile& file_;
  Pcb& pcb_;
  std::multimap<std::string, int> nets_;
  std::multimap<std::string, int> layers_;
  std::set<std::pair<std::string_view, Nanometres>> warned_;
};

}  // namespace

void steer(PcbFile& file, const SteeringRequest& request) {
  Steerer steerer(file);
  steerer.choose_nets(request);
  steerer.apply_rules(request.rules);
  Steering& steering = file.pcb.steering;
  steering.via_cost = request.via_cost.value_or(steering.via_cost);
  if (request.stitch > 0) steering.stitch = request.stitch;
  steering.may_narrow = request.may_narrow;
  if (request.rip == "all") rip_all(file.pcb);
  if (request.rip == "all" || request.rip == "conflicts") rip_conflicts(file.pcb);
}

}  // namespace wb
