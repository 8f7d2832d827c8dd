#include "batch/run/machine.hpp"

#include <oneapi/tbb/info.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace wb {
namespace {

namespace fs = std::filesystem;

// The rest is for what no estimate counts: code, stacks, and the summaries of finished boards.
constexpr double usable_share = 0.8;

// "max" and -1 both mean that there is no limit.
std::optional<double> positive_number(std::istream&& stream) {
  double number = 0;
  return stream >> number && number > 0 ? std::optional(number) : std::nullopt;
}

std::optional<double> ratio(std::optional<double> quota, std::optional<double> period) {
  return quota && period ? std::optional(*quota / *period) : std::nullopt;
}

void tighten(std::optional<double>& limit, std::optional<double> other) {
  if (other) limit = std::min(*other, limit.value_or(*other));
}

void read_group(const fs::path& group, CgroupLimits& limits) {
  const auto number_in = [&](const char* name) { return positive_number(std::ifstream(group / name)); };
  double quota = 0;
  double period = 0;
  if (std::ifstream(group / "cpu.max") >> quota >> period) tighten(limits.processors, quota / period);
  tighten(limits.processors, ratio(number_in("cpu.cfs_quota_us"), number_in("cpu.cfs_period_us")));
  tighten(limits.bytes, number_in("memory.max"));
  tighten(limits.bytes, number_in("memory.limit_in_bytes"));
}

std::optional<double> resource_limit(int resource) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return static_cast<double>(limit.rlim_cur);
}

const CgroupLimits& own_cgroup_limits() {
  static const CgroupLimits limits = read_cgroup_limits();
  return limits;
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& system) {
  CgroupLimits limits;
  std::ifstream groups(system / "proc/self/cgroup");
  std::string number;
  std::string controllers;  // Empty in version 2; in version 1 also the name of their folder.
  std::string path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const std::string list = ',' + controllers + ',';
    if (list != ",," && list.find(",cpu,") == std::string::npos && list.find(",memory,") == std::string::npos)
      continue;
    // A container often sees its own group at the top, under whatever path the host knows it by.
    fs::path group = system / "sys/fs/cgroup" / controllers;
    read_group(group, limits);
    for (const fs::path& name : fs::path(path).relative_path()) read_group(group /= name, limits);
  }
  return limits;
}

int possible_jobs() {
  constexpr double thread_address_space = 68 << 20;  // A stack, and the arena that malloc reserves.
  const std::optional<double> space = resource_limit(RLIMIT_AS);
  if (!space) return most_jobs;
  return static_cast<int>(
      std::min<double>(1 + *space * (1 - usable_share) / thread_address_space, most_jobs));
}

int default_jobs() {
  const double allowed = std::min(tbb::info::default_concurrency(), possible_jobs());
  return static_cast<int>(std::min(allowed, std::ceil(own_cgroup_limits().processors.value_or(allowed))));
}

std::uint64_t default_memory_limit() {
  std::optional<double> bytes =
      static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
  tighten(bytes, own_cgroup_limits().bytes);
  tighten(bytes, resource_limit(RLIMIT_AS));
  tighten(bytes, resource_limit(RLIMIT_DATA));
  return static_cast<std::uint64_t>(*bytes * usable_share);
}

}  // namespace wb
