// A board's nets by name.
#pragma once

#include <string_view>
#include <unordered_map>

#include "judge/summary.hpp"

namespace wb {

// The board must outlive the index. A null board has no nets.
class NetIndex {
 public:
  explicit NetIndex(const BoardSummary* board) {
    if (board == nullptr) return;
    nets_.reserve(board->nets.size());
    for (const NetSummary& net : board->nets) nets_.emplace(net.name, &net);
  }

  const NetSummary* find(std::string_view name) const {
    const auto found = nets_.find(name);
    return found == nets_.end() ? nullptr : found->second;
  }

 private:
  std::unordered_map<std::string_view, const NetSummary*> nets_;
};

}  // namespace wb
