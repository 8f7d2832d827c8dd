#include "model/result.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wb {

Figures& Figures::operator+=(const Figures& other) {
  length += other.length;
  vias += other.vias;
  bends += other.bends;
  cost += other.cost;
  connections += other.connections;
  connected += other.connected;
  return *this;
}

Status BoardResult::status() const {
  if (error) return Status::error;
  Status worst = Status::routed;
  for (const NetResult& net : routing.nets) worst = std::max(worst, net.status);
  return worst;
}

Figures BoardResult::figures() const {
  Figures total;
  for (const NetResult& net : routing.nets) total += net.figures;
  return total;
}

std::string amount_text(std::int64_t amount, BoardKind kind) {
  if (kind == BoardKind::grid) return std::to_string(amount);
  return fmt::format("{}{}.{:03}", amount < 0 ? "-" : "", std::abs(amount / 1000), std::abs(amount % 1000));
}

std::string_view unit_name(BoardKind kind) { return kind == BoardKind::grid ? "cell" : "mm"; }

}  // namespace wb
