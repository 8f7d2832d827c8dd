#pragma once

#include <cstdint>
#include <span>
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

// XXH3's 128 bits, as `xxh128sum` prints them. It does not matter where the bytes are cut into parts.
std::string file_digest(std::string_view bytes);
std::string file_digest(std::span<const std::string> parts);

}  // namespace wb
