// What the machine, or the container on it, gives this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace wb {

// The processors that the affinity mask and the cgroup's quota allow.
int default_jobs();

// Most of what the machine, the cgroup and `ulimit` allow.
std::uint64_t default_memory_limit();

// The tightest limits on this process's cgroups and those above them, in version 1 or 2.
struct CgroupLimits {
  std::optional<double> processors;
  std::optional<double> bytes;
};

// `system` is the folder that holds proc/ and sys/.
CgroupLimits read_cgroup_limits(const std::filesystem::path& system = "/");

}  // namespace wb
