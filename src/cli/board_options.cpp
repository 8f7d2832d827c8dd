#include "cli/board_options.hpp"

#include <fmt/core.h>

#include "batch/run/machine.hpp"
#include "cli/console.hpp"

namespace wb {

std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> options;
  for (const std::vector<Option>& group : groups) options.insert(options.end(), group.begin(), group.end());
  return options;
}

std::vector<Option> board_options() {
  return {
      {"root", "DIR", "ids are paths from here (default: the folder that holds every PATH)"},
      {.name = "include",
       .value = "GLOB",
       .help = "take these files, not the usual boards; may be repeated",
       .repeatable = true},
      {.name = "exclude",
       .value = "GLOB",
       .help = "leave these files out; may be repeated",
       .repeatable = true},
      jobs_option(),
      {"memory-limit", "SIZE", "such as 512M or 4G (default: 80% of what is allowed)"},
  };
}

BoardSearch search_from(const Arguments& arguments) {
  return {arguments.operands, arguments.text("root"), arguments.all("include"), arguments.all("exclude")};
}

std::uint64_t memory_limit_from(const Arguments& arguments) {
  return arguments.bytes("memory-limit").value_or(default_memory_limit());
}

std::vector<Option> steering_options() {
  return {
      {.name = "only-nets",
       .value = "GLOB",
       .help = "route only these nets of a PCB; may be repeated",
       .repeatable = true},
      {.name = "skip-nets",
       .value = "GLOB",
       .help = "leave these nets of a PCB as they are; may be repeated",
       .repeatable = true},
      {"rip", "WHAT", "remove a PCB's unlocked wiring first: none (default), conflicts or all"},
      {"via-cost", "MM", "the length of track that a via on a PCB weighs (default: 4)"},
      {"stitch", "MM", "join a net's pours with vias at about this pitch"},
      {"no-narrowing", "", "never make a track narrower than its usual width"},
  };
}

SteeringOptions steering_from(const Arguments& arguments) {
  SteeringOptions options{.only_nets = arguments.all("only-nets"),
                          .skip_nets = arguments.all("skip-nets"),
                          .rip = arguments.choice("rip", {rip_names[0], rip_names[1], rip_names[2]}),
                          .via_cost = arguments.number("via-cost", 0, longest_steering_length),
                          .stitch = arguments.number("stitch", 0, longest_steering_length),
                          .no_narrowing = arguments.has("no-narrowing")};
  if (options.stitch > 0 && options.stitch < finest_stitch)
    throw UsageError(fmt::format("--stitch must be at least {} mm, or 0 for none", finest_stitch));
  return options;
}

std::vector<Option> routing_options() {
  const std::vector<Option> general = {
      {"effort", "N", "scale the search for a better routing (default: 1)"},
      {"seed", "N", "vary that search (default: 1)"},
      {"time-limit", "SECONDS", "end a board by then, with its best legal result"},
      {"edge-clearance", "MM", "keep a PCB's copper this far from its outline"},
  };
  return joined({general, steering_options()});
}

RunOptions routing_options_from(const Arguments& arguments) {
  RunOptions options;
  options.effort = arguments.number("effort", 0, 1e9).value_or(options.effort);
  options.seed = arguments.whole("seed", 0, UINT64_MAX).value_or(options.seed);
  options.time_limit = arguments.number("time-limit", 0, 1e9);
  options.edge_clearance = arguments.number("edge-clearance", 0, 1000);
  options.steering = steering_from(arguments);
  if (options.time_limit == 0)
    throw UsageError("--time-limit must be more than 0; leave it out for no limit");
  return options;
}

double tolerance_from(const Arguments& arguments) {
  return arguments.number("tolerance", 0, 1e6).value_or(0);
}

Option jobs_option() { return {"jobs", "N", "threads (default: the processors allowed)", 'j'}; }

int jobs_from(const Arguments& arguments) {
  const auto jobs = static_cast<int>(arguments.whole("jobs", 1, most_jobs).value_or(default_jobs()));
  if (jobs <= possible_jobs()) return jobs;
  print_warning("wirebatch", "ulimit -v leaves room for only " + counted(possible_jobs(), "job"));
  return possible_jobs();
}

}  // namespace wb
