// The options that several commands share: which boards, and how much of the machine.
#pragma once

#include <cstdint>
#include <vector>

#include "batch/discovery.hpp"
#include "cli/command.hpp"

namespace wb {

// --root, --include, --exclude, --jobs and --memory-limit, followed by `more`.
std::vector<Option> board_options(const std::vector<Option>& more);

// The operands are the paths.
BoardSearch search_from(const Arguments& arguments);
std::uint64_t memory_limit_from(const Arguments& arguments);

Option jobs_option();
int jobs_from(const Arguments& arguments);

}  // namespace wb
