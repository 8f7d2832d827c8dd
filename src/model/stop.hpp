#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "model/status.hpp"

namespace wb {

// What may end routing early. Nothing else in a router depends on the clock.
struct Stop {
  const std::atomic<bool>* interrupted = nullptr;
  std::optional<std::chrono::steady_clock::time_point> deadline;

  // `interrupted`, `time_limit`, or `none` to go on.
  Reason reason() const {
    if (interrupted != nullptr && interrupted->load(std::memory_order_relaxed)) return Reason::interrupted;
    if (deadline && std::chrono::steady_clock::now() >= *deadline) return Reason::time_limit;
    return Reason::none;
  }
  bool requested() const { return reason() != Reason::none; }
};

}  // namespace wb
