#include "cli/board_options.hpp"

#include "batch/machine.hpp"

namespace wb {

std::vector<Option> board_options(const std::vector<Option>& more) {
  std::vector<Option> options = {
      {"root", "DIR", "ids are paths from here (default: the folder that holds every PATH)"},
      {.name = "include",
       .value = "GLOB",
       .help = "take these files, not *.yaml and *.yml; may be repeated",
       .repeatable = true},
      {.name = "exclude",
       .value = "GLOB",
       .help = "leave these files out; may be repeated",
       .repeatable = true},
      jobs_option(),
      {"memory-limit", "SIZE", "such as 512M or 4G (default: 80% of what is allowed)"},
  };
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

BoardSearch search_from(const Arguments& arguments) {
  return {arguments.operands, arguments.text("root"), arguments.all("include"), arguments.all("exclude")};
}

std::uint64_t memory_limit_from(const Arguments& arguments) {
  return arguments.bytes("memory-limit").value_or(default_memory_limit());
}

Option jobs_option() { return {"jobs", "N", "threads (default: the processors allowed)", 'j'}; }

int jobs_from(const Arguments& arguments) {
  return static_cast<int>(arguments.whole("jobs", 1, 1024).value_or(default_jobs()));
}

}  // namespace wb
