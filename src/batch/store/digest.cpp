#include "batch/store/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <memory>
#include <new>

namespace wb {
namespace {

std::string hex_text(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

Digest& Digest::add(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), low_);
  high_ ^= hash.high64;
  low_ = hash.low64;
  return *this;
}

std::string Digest::text() const { return hex_text({low_, high_}); }

std::string file_digest(std::string_view bytes) { return hex_text(XXH3_128bits(bytes.data(), bytes.size())); }

std::string file_digest(std::span<const std::string> parts) {
  if (parts.size() == 1) return file_digest(parts.front());
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  for (const std::string& part : parts) XXH3_128bits_update(state.get(), part.data(), part.size());
  return hex_text(XXH3_128bits_digest(state.get()));
}

}  // namespace wb
