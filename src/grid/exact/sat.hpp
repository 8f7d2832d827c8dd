// The SAT solver, CaDiCaL, held to an allowance.
#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "grid/exact/allowance.hpp"

namespace wb::exact {

// A variable's number, negative for its negation.
using Literal = int;
inline constexpr Literal always = 1;
inline constexpr Literal never = -always;

enum class Answer { yes, no, unknown };

class Sat {
 public:
  // Measured on the formulas of this folder, with room for what is learnt.
  static constexpr std::uint64_t bytes_per_clause = 200;
  static constexpr std::uint64_t bytes_for_learning = std::uint64_t{24} << 20;

  explicit Sat(std::uint64_t seed);
  ~Sat();

  Literal fresh() { return ++variables_; }
  void add(std::span<const Literal> clause);
  void add(std::initializer_list<Literal> clause) { add({clause.begin(), clause.size()}); }

  // If `condition` holds, just `count` of the literals do. `count` is 1 or 2.
  void require_exactly(int count, std::vector<Literal> literals, Literal condition);
  // The same, and otherwise none does.
  void require_exactly_or_none(int count, std::vector<Literal> literals, Literal condition);

  // Element n of the result is true whenever more than n of the literals are, for n below `limit`.
  std::vector<Literal> tally(std::span<const Literal> literals, int limit);

  // Each conflict costs steps in proportion to the formula's size.
  Answer solve(std::span<const Literal> assumptions, Allowance& allowance);

  bool holds(Literal literal) const;        // After `yes`.
  bool is_to_blame(Literal assumed) const;  // After `no`.

 private:
  struct Engine;

  void require_at_least(int count, std::vector<Literal> literals, Literal condition);
  void require_at_most(int count, std::span<const Literal> literals, Literal condition);

  std::unique_ptr<Engine> engine_;
  Literal variables_ = always;
  std::uint64_t clauses_ = 0;
  std::uint64_t clauses_paid_ = 0;
};

}  // namespace wb::exact
