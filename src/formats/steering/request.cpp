#include "formats/steering/request.hpp"

#include <fmt/core.h>

#include <cmath>

namespace wb {

void SteeringRequest::override_with(const SteeringOptions& options) {
  const auto replace = [](WrittenNames& names, const std::vector<std::string>& given, const char* option) {
    if (!given.empty()) names.clear();
    for (const std::string& text : given) names.push_back({text, {option}});
  };
  replace(only, options.only_nets, "--only-nets");
  replace(skip, options.skip_nets, "--skip-nets");
  if (options.rip) rip = options.rip;
  if (options.via_cost) via_cost = from_millimetres(*options.via_cost);
  if (options.stitch) stitch = from_millimetres(*options.stitch);
  if (options.no_narrowing) may_narrow = false;
}

Nanometres from_millimetres(double millimetres) { return std::llround(millimetres * 1e6); }

std::string options_text(const SteeringOptions& options) {
  if (options == SteeringOptions{}) return "";
  std::string text = fmt::format("{} {} {} {}", options.rip.value_or(""), options.via_cost.value_or(-1),
                                 options.stitch.value_or(-1), options.no_narrowing);
  for (const std::string& glob : options.only_nets) text += fmt::format(" +{}:{}", glob.size(), glob);
  for (const std::string& glob : options.skip_nets) text += fmt::format(" -{}:{}", glob.size(), glob);
  return text;
}

}  // namespace wb
