// Results made up for tests, without a router.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "model/result.hpp"

namespace wb::test {

// A straight wire along `row`.
inline NetResult routed_net(std::string name, int length, int row = 0) {
  return {.name = std::move(name),
          .status = Status::routed,
          .figures = {.length = length, .cost = length, .connections = 1, .connected = 1},
          .paths = {{{row, 0}, {row, length}}}};
}

inline NetResult failed_net(std::string name, Status status, int connected = 0, int connections = 1) {
  return {.name = std::move(name),
          .status = status,
          .reason = status == Status::unrouted ? Reason::congestion : Reason::walled_off,
          .figures = {.connections = connections, .connected = connected}};
}

inline BoardResult grid_result(std::vector<NetResult> nets, std::string id = "a.yaml") {
  return {.id = std::move(id), .rows = 9, .cols = 2000, .layers = 1, .routing = {std::move(nets)}};
}

inline BoardResult error_result(std::string message, std::string id = "a.yaml") {
  return {.id = std::move(id), .error = Problem{std::move(message), {3, 7}}};
}

}  // namespace wb::test
