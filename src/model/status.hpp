#pragma once

#include <optional>
#include <string_view>

namespace wb {

// From best to worst: a board's status is the greatest of its nets'. Only a board can be in `error`.
enum class Status { routed, unreachable, unrouted, error };

// Why a net is not routed.
enum class Reason {
  none,
  pin_blocked,
  walled_off,
  congestion,
  time_limit,
  interrupted,
  design_rule,  // On a PCB: no wire was found that keeps the rules, even with the board to itself.
};

std::string_view name_of(Status status);
std::string_view name_of(Reason reason);
std::optional<Status> status_named(std::string_view name);
std::optional<Reason> reason_named(std::string_view name);

}  // namespace wb
