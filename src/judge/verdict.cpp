#include "judge/verdict.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <span>

#include "judge/net_index.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

bool is_written(const Expectation& expect) {
  return expect.status || expect.length || expect.max_length || expect.max_vias;
}

// Each key of `expect` that is missed, as the end of a sentence about the board or the net.
std::vector<std::string> misses(const Expectation& expect, Status status, const Figures& figures,
                                BoardKind kind) {
  std::vector<std::string> missed;
  if (expect.status && *expect.status != status)
    missed.push_back(
        fmt::format("is {}, but is expected to be {}", name_of(status), name_of(*expect.status)));

  const double length = static_cast<double>(figures.length) / (kind == BoardKind::pcb ? 1000 : 1);
  const auto miss_length = [&](std::string_view bound, double expected) {
    const std::string state = status == Status::routed ? "" : fmt::format("is {} and ", name_of(status));
    missed.push_back(fmt::format("{}has length {}, but is expected to have {}{}", state,
                                 amount_text(figures.length, kind), bound, expected));
  };
  constexpr double half_micrometre = 0.0005;
  if (expect.length && std::abs(length - *expect.length) > half_micrometre) miss_length("", *expect.length);
  if (expect.max_length && length > *expect.max_length) miss_length("at most ", *expect.max_length);
  if (expect.max_vias && figures.vias > *expect.max_vias)
    missed.push_back(fmt::format("has {} via{}, but is expected to have at most {}", figures.vias,
                                 figures.vias == 1 ? "" : "s", *expect.max_vias));
  return missed;
}

Failure net_failure(FailureKind kind, const NetResult& net, std::string_view predicate, Place place) {
  return {kind, net.name, printable(fmt::format("net '{}' {}", net.name, predicate)), place};
}

// Gathers the failures of one board. `nets` are the board's own, or none where they carry no expectations.
class Judgement {
 public:
  Judgement(const BoardResult& result, const Expectation& expect, std::span<const Net> nets,
            const Baseline* baseline)
      : result_(result),
        expect_(expect),
        nets_(nets),
        baseline_(baseline),
        before_(baseline != nullptr ? find_board(baseline->boards, result.id) : nullptr),
        now_(baseline != nullptr ? summarize(result) : BoardSummary{}) {}

  std::vector<Failure> failures() && {
    if (result_.error) {
      failures_.push_back(
          {FailureKind::error, std::nullopt, printable(result_.error->message), result_.error->place});
    } else {
      add_input_shorts();
      add_incomplete_nets();
      add_missed_expectations();
    }
    if (baseline_ != nullptr) add_regressions();
    return std::move(failures_);
  }

 private:
  const Net& net_as_written(std::size_t index) const {
    static const Net unknown;
    return index < nets_.size() ? nets_[index] : unknown;
  }

  void add_input_shorts() {
    for (const std::string& place : result_.input_shorts)
      failures_.push_back(
          {FailureKind::input, std::nullopt, printable("the board's own wiring has a short: " + place)});
  }

  void add_incomplete_nets() {
    const Status board_status = result_.status();
    if (board_status == Status::routed) return;
    const NetIndex old_nets(before_);
    for (std::size_t index = 0; index < result_.routing.nets.size(); ++index) {
      const NetResult& net = result_.routing.nets[index];
      if (net.status == Status::routed) continue;
      const Net& written = net_as_written(index);
      const NetSummary* old = old_nets.find(net.name);
      const bool expected =
          is_written(written.expect) ? written.expect.status == net.status : expect_.status == board_status;
      const bool known = old != nullptr && !got_worse(*old, now_.nets[index]);
      if ((expected || known) && net.reason != Reason::interrupted) continue;
      failures_.push_back(net_failure(FailureKind::incomplete, net,
                                      fmt::format("is {}: {}", name_of(net.status), explanation_of(net)),
                                      written.place));
    }
  }

  void add_missed_expectations() {
    for (std::size_t index = 0; index < result_.routing.nets.size(); ++index) {
      const NetResult& net = result_.routing.nets[index];
      const Expectation& expect = net_as_written(index).expect;
      for (const std::string& miss : misses(expect, net.status, net.figures, result_.kind))
        failures_.push_back(net_failure(FailureKind::expect, net, miss, expect.place));
    }
    for (const std::string& miss : misses(expect_, result_.status(), result_.figures(), result_.kind))
      failures_.push_back({FailureKind::expect, std::nullopt, "the board " + miss, expect_.place});
  }

  void add_regressions() {
    std::optional<NetIndex> new_nets;
    for (Change& change : compare_board(before_, now_, baseline_->tolerance_percent)) {
      if (!change.is_regression()) break;
      if (!new_nets) new_nets.emplace(&now_);
      Place place = result_.error ? result_.error->place : Place{};
      if (const NetSummary* net = change.net ? new_nets->find(*change.net) : nullptr)
        place = net_as_written(net - now_.nets.data()).place;
      failures_.push_back({FailureKind::regression, std::move(change.net), std::move(change.message), place});
    }
  }

  const BoardResult& result_;
  const Expectation& expect_;
  std::span<const Net> nets_;
  const Baseline* baseline_;
  const BoardSummary* before_;
  BoardSummary now_;
  std::vector<Failure> failures_;
};

}  // namespace

std::string_view explanation_of(const NetResult& net) {
  if (!net.diagnosis.message.empty()) return net.diagnosis.message;
  switch (net.reason) {
    case Reason::pin_blocked:
      return "a pin lies on an obstacle";
    case Reason::walled_off:
      return "obstacles wall its pins off from each other";
    case Reason::congestion:
      return "other nets leave it no room; a higher --effort may find some";
    case Reason::time_limit:
      return "the time limit was reached; raise --time-limit";
    case Reason::interrupted:
      return "the run was interrupted; finish it with --resume";
    case Reason::design_rule:
      return "the wire that was found breaks a design rule";
    case Reason::none:
      break;
  }
  return "not all of its pins are joined";
}

std::string_view name_of(FailureKind kind) {
  static constexpr std::array names = {"error", "expect", "incomplete", "regression", "input"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<Failure> judge(const BoardResult& result, const Board& board, const Baseline* baseline) {
  return Judgement(result, board.expect, board.nets, baseline).failures();
}

std::vector<Failure> judge(const BoardResult& result, const Expectation& expect, const Baseline* baseline) {
  return Judgement(result, expect, {}, baseline).failures();
}

}  // namespace wb
