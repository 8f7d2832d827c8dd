// A layout while it is being routed: the threads that change it, and the work and time that this takes.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "route/options.hpp"
#include "route/pass.hpp"

namespace wb {

// Calls `task` for 0 to `count` - 1, each with some builder: `own`, or that of another thread that is free.
// These are gone when it returns, and take no more than a router's helpers. Returns why any of them was
// stopped.
Reason share_among_builders(const Fabric& fabric, TreeBuilder& own, std::size_t count,
                            const std::function<void(std::size_t, TreeBuilder&)>& task);

// The same for tasks that take a few microseconds, and need no builder.
void share_light_work(std::size_t count, const std::function<void(std::size_t)>& task);

class Router {
 public:
  Router(Layout& layout, TreeBuilder& builder, const RouteOptions& options);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  ~Router();

  // An upper estimate of the bytes that threads beyond the first take.
  static std::uint64_t helpers_memory(const Fabric::Size& size, int threads);

  Layout& layout() { return own_.layout; }
  TreeBuilder& builder() { return own_.builder; }
  Worker worker() { return own_; }
  const RouteOptions& options() const { return options_; }

  // Takes the turns on the threads that are free, and accepts their proposals in order. Returns the jobs that
  // those name as rivals.
  std::vector<int> run(const Pass& pass);

  // Nodes visited so far, and the layout's upkeep in the same measure. No number of threads changes it.
  std::uint64_t work() const { return own_.work() + work_correction_; }

  bool is_stopped() { return std::max(helpers_stopped_, builder().search().stopped()) != Reason::none; }

  // False a while before a time limit too, which leaves time to route the wires that then have to give way.
  bool may_work_until(std::uint64_t limit);

  // Why work was cut short, or `none`.
  Reason stopped();

  // Tells the options' listener, counting so many connections as not yet made beyond the open ones.
  void report(std::string_view stage, std::int64_t in_doubt = 0) const;

 private:
  struct Helper;
  class Turns;

  Worker own_;
  RouteOptions options_;
  std::vector<std::unique_ptr<Helper>> helpers_;  // Each is made when a thread first comes for it.
  std::uint64_t work_correction_ = 0;             // Modulo 2^64.
  std::uint64_t last_turn_work_;                  // The mean over the last pass; at first, of a wire's steps.
  Stop winding_down_;
  Reason wound_down_ = Reason::none;
  Reason helpers_stopped_ = Reason::none;
};

}  // namespace wb
