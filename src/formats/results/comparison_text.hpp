// A comparison for a terminal, a program or a pull request.
#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "judge/comparison.hpp"

namespace wb {

enum class ComparisonFormat { table, json, markdown };

// A table or Markdown lists the `most_rows` worst changes and counts the rest. JSON lists all.
std::string write_comparison(const Comparison& comparison, ComparisonFormat format,
                             std::size_t most_rows = std::numeric_limits<std::size_t>::max());

}  // namespace wb
