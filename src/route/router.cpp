#include "route/router.hpp"

#include <algorithm>

namespace wb {

Router::Router(Layout& layout, TreeBuilder& builder, const RouteOptions& options)
    : layout_(layout), builder_(builder), options_(options) {
  if (const auto deadline = options.stop.deadline) {
    winding_down_.deadline = *deadline - (*deadline - std::chrono::steady_clock::now()) / 5;
  }
}

bool Router::may_work_until(std::uint64_t limit) {
  if (work() >= limit || is_stopped()) return false;
  wound_down_ = winding_down_.requested();
  return !wound_down_;
}

Reason Router::stopped() {
  return std::max(builder_.search().stopped(), wound_down_ ? Reason::time_limit : Reason::none);
}

}  // namespace wb
