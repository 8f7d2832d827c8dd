#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wb {

// A 128-bit hash of a sequence of texts, the same on every machine.
class Digest {
 public:
  Digest& add(std::string_view bytes);
  std::string text() const;

 private:
  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

}  // namespace wb
