// A layout while it is being routed: the workspace that changes it, and the work and time that this takes.
#pragma once

#include "route/layout.hpp"
#include "route/options.hpp"
#include "route/tree_builder.hpp"

namespace wb {

class Router {
 public:
  Router(Layout& layout, TreeBuilder& builder, const RouteOptions& options);

  Layout& layout() { return layout_; }
  TreeBuilder& builder() { return builder_; }
  const RouteOptions& options() const { return options_; }

  // Nodes visited so far, and the layout's upkeep in the same measure.
  std::uint64_t work() const { return builder_.search().work() + layout_.work(); }

  bool is_stopped() { return builder_.search().stopped() != Reason::none; }

  // False a while before a time limit too, which leaves time to route the wires that then have to give way.
  bool may_work_until(std::uint64_t limit);

  // Why work was cut short, or `none`.
  Reason stopped();

 private:
  Layout& layout_;
  TreeBuilder& builder_;
  RouteOptions options_;
  Stop winding_down_;
  bool wound_down_ = false;
};

}  // namespace wb
