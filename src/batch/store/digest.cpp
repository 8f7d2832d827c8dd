#include "batch/store/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace wb {

Digest& Digest::add(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), low_);
  high_ ^= hash.high64;
  low_ = hash.low64;
  return *this;
}

std::string Digest::text() const { return fmt::format("{:016x}{:016x}", high_, low_); }

}  // namespace wb
