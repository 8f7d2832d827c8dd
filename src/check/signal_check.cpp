#include "check/signal_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "copper/signals.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

std::string measure_text(Measured of, std::int64_t amount) {
  return of == Measured::vias ? std::to_string(amount)
                              : fmt::format("{:.4f} mm", static_cast<double>(amount) / 1e6);
}

}  // namespace

std::vector<std::vector<Measure>> measures_of(const Rulebook& rules, const std::vector<Copper>& added) {
  const Pcb& pcb = rules.pcb();
  std::vector<std::vector<Measure>> measures(pcb.nets.size());
  const std::vector<DiffPair> pairs = pairs_of(rules);
  if (pairs.empty() && !has_signal_rules(pcb)) return measures;
  const std::vector<std::vector<Reading>> readings =
      read_signals(CopperIndex(rules, board_items(pcb, added)), added, pairs);
  for (std::size_t net = 0; net < measures.size(); ++net)
    measures[net].assign(readings[net].begin(), readings[net].end());
  return measures;
}

std::optional<std::string> missed_limit(const std::vector<Measure>& measures) {
  constexpr std::array subjects{"its length", "its skew", "its number of vias", "its pair's uncoupled length",
                                "its pair's gap"};
  const auto missed = std::ranges::find_if_not(measures, &Measure::is_met);
  if (missed == measures.end()) return std::nullopt;
  const bool is_under = missed->least > missed->value;
  return fmt::format(
      "{} is {}, where rule '{}' asks for at {} {}", subjects.at(static_cast<std::size_t>(missed->of)),
      measure_text(missed->of, missed->value), printable(missed->rule), is_under ? "least" : "most",
      measure_text(missed->of, (is_under ? missed->least : missed->most).value_or(0)));
}

void assess_signals(const Rulebook& rules, const std::vector<Copper>& added, Routing& routing) {
  std::vector<std::vector<Measure>> measures = measures_of(rules, added);
  auto result = routing.nets.begin();
  for (const int net : nets_to_route(rules.pcb())) {
    result->measures = std::move(measures[net]);
    const std::optional<std::string> missed = missed_limit(result->measures);
    if (missed && result->status == Status::routed) {
      result->status = Status::unrouted;
      result->reason = routing.stopped != Reason::none ? routing.stopped : Reason::design_rule;
      result->diagnosis.message = *missed;
    }
    ++result;
  }
}

std::vector<std::string> uncoupled_pairs(const Pcb& pcb, const Routing& routing) {
  std::map<int, const NetResult*> wired;
  auto result = routing.nets.begin();
  for (const int net : nets_to_route(pcb)) {
    if (!result->measures.empty() && !result->copper.tracks.empty()) wired[net] = &*result;
    ++result;
  }
  std::vector<std::string> warnings;
  if (wired.empty()) return warnings;
  for (const DiffPair& pair : pairs_of(Rulebook(pcb))) {
    if (pair.is_demanded || !wired.contains(pair.nets[0]) || !wired.contains(pair.nets[1])) continue;
    const auto value = [&](int side, Measured of) {
      return std::ranges::find(wired[pair.nets[side]]->measures, of, &Measure::of)->value;
    };
    const Nanometres length = std::max(value(0, Measured::length), value(1, Measured::length));
    if (2 * value(0, Measured::uncoupled) <= length) continue;
    warnings.push_back(fmt::format(
        "'{}' and '{}' are a pair by their names, but run singly for {:.1f} of {:.1f} mm; a rule with "
        "pair_gap demands more",
        printable(pcb.nets[pair.nets[0]].name), printable(pcb.nets[pair.nets[1]].name),
        static_cast<double>(value(0, Measured::uncoupled)) / 1e6, static_cast<double>(length) / 1e6));
  }
  return warnings;
}

}  // namespace wb
