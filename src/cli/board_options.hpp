// The options that several commands share: which boards, how to route them, and how much of the machine.
#pragma once

#include <cstdint>
#include <vector>

#include "batch/find/discovery.hpp"
#include "batch/store/run_record.hpp"
#include "cli/command.hpp"

namespace wb {

std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups);

// --root, --include, --exclude, --jobs and --memory-limit.
std::vector<Option> board_options();

// The operands are the paths.
BoardSearch search_from(const Arguments& arguments);
std::uint64_t memory_limit_from(const Arguments& arguments);

// --only-nets, --skip-nets, --rip, --via-cost, --stitch and --no-narrowing.
std::vector<Option> steering_options();
SteeringOptions steering_from(const Arguments& arguments);

// --effort, --seed, --time-limit, --edge-clearance and the steering options.
std::vector<Option> routing_options();
RunOptions routing_options_from(const Arguments& arguments);

double tolerance_from(const Arguments& arguments);

Option jobs_option();
int jobs_from(const Arguments& arguments);

}  // namespace wb
