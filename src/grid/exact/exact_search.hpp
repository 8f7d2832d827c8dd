// The exact methods in their order: a legal layout in, a layout with no fewer connections and proofs out.
#pragma once

#include <optional>
#include <vector>

#include "grid/exact/findings.hpp"
#include "grid/exact/wiring.hpp"
#include "route/options.hpp"

namespace wb::exact {

// The steps that each method may take in one turn. A million take about 15 ms.
struct ExactBudget {
  std::uint64_t sweep = 0;
  std::uint64_t local_proofs = 0;
  std::uint64_t windows = 0;
  std::uint64_t solver = 0;
  std::uint64_t shrinking = 0;  // For the solver to drop jobs from a conflict.
};

class ExactSearch {
 public:
  ExactSearch(const GridFabric& fabric, std::vector<Job> jobs, const RouteOptions& options);

  // `wires` has one for each job. Those that it replaces have their `open`, but no `cost`.
  void improve(std::vector<Wire>& wires, const ExactBudget& budget);

  const Terrain& terrain() const { return terrain_; }
  const Findings& findings() const { return findings_; }

 private:
  bool claim_memory(std::uint64_t clauses) const;
  std::vector<Puzzle> open_rooms(const Wiring& wiring, Allowance& allowance) const;
  void adopt(Wiring& wiring, const Puzzle& room, const Solution& solution) const;
  void repair_in_windows(Wiring& wiring, Allowance& allowance);
  void solve_room(Wiring& wiring, const Puzzle& room, Allowance& whole, Allowance& shrinking);

  Terrain terrain_;
  const RouteOptions& options_;
  Random random_;
  Findings findings_;
};

}  // namespace wb::exact
