// What the fuzz targets share. A reader may refuse its input with an InputError, and must not fail otherwise.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "model/error.hpp"
#include "model/text.hpp"

namespace wb::fuzz {

inline void require(bool holds) {
  if (!holds) std::abort();
}

template <typename Read>
int try_reading(const std::uint8_t* data, std::size_t size, Read&& read) {
  try {
    read(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const InputError& error) {
    const Problem& problem = error.problem();
    require(!problem.message.empty() && valid_utf8(problem.source_line) == problem.source_line);
  }
  return 0;
}

// An input that stands for two files has a form feed between them.
struct TwoFiles {
  explicit TwoFiles(std::string_view bytes)
      : first(bytes.substr(0, bytes.find('\f'))),
        second(bytes.substr(std::min(first.size() + 1, bytes.size()))) {}

  std::string_view first;
  std::string_view second;
};

// Large grids are legal, but would only slow the search down.
inline void refuse_large(std::int64_t bytes) {
  if (bytes > 1 << 20) throw InputError("too large to fuzz");
}

}  // namespace wb::fuzz
