#include "model/status.hpp"

#include <algorithm>
#include <array>

namespace wb {
namespace {

using namespace std::string_view_literals;

constexpr std::array status_names = {"routed"sv, "unreachable"sv, "unrouted"sv, "error"sv};
constexpr std::array reason_names = {""sv,           "pin_blocked"sv, "walled_off"sv, "congestion"sv,
                                     "time_limit"sv, "interrupted"sv, "design_rule"sv};

template <typename Enum, typename Names>
std::optional<Enum> find_name(const Names& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<std::size_t>(status)); }
std::string_view name_of(Reason reason) { return reason_names.at(static_cast<std::size_t>(reason)); }
std::optional<Status> status_named(std::string_view name) { return find_name<Status>(status_names, name); }
std::optional<Reason> reason_named(std::string_view name) { return find_name<Reason>(reason_names, name); }

}  // namespace wb
