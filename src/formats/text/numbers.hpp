// Numbers as people and libraries write them. Always decimal: 010 is ten.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/text/lines.hpp"

namespace wb {

// Takes "5", " +5", "05", "5.0" and "5e0".
inline std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* const end = text.data() + text.size();
  int whole = 0;  // Nearly all are, and this is several times as fast.
  if (const auto read = std::from_chars(text.data(), end, whole); read.ec == std::errc() && read.ptr == end)
    return whole;
  double value = 0;
  const auto read = std::from_chars(text.data(), end, value);
  if (read.ec != std::errc() || read.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

// A number too large for any use comes back as 10^18, or as its negative.
inline std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(std::clamp(*value, -1e18, 1e18));
}

}  // namespace wb
