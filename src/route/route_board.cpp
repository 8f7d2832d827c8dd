#include "route/route_board.hpp"

#include <algorithm>
#include <stdexcept>

#include "route/plain_nets.hpp"
#include "route/unreachable.hpp"

namespace wb {

Routing route_board(const Board& board, const RouteOptions& options) {
  if (!is_plain(board)) throw std::runtime_error("only two-pin nets alone on a plain board can be routed");
  Routing routing = route_plain_nets(board, options);
  explain_unreachable(board, routing, options.stop);
  return routing;
}

std::uint64_t routing_memory(const Board& board, int threads) {
  return std::max(plain_nets_memory(board, threads), explanation_memory(board));
}

}  // namespace wb
