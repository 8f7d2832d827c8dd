// Eight 16-bit numbers at once, in the vectors that every 64-bit processor has (SSE2, NEON).
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace wb {

inline constexpr int lane_count = 8;
using Simd [[gnu::vector_size(16)]] = std::int16_t;
using SimdBlock = std::array<Simd, lane_count>;

inline constexpr Simd lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};

// The greatest price that a lane holds. It stands for any higher one too.
inline constexpr std::int16_t lane_top = 0x7fff;

inline Simd in_all_lanes(std::int64_t value) { return Simd{} + static_cast<std::int16_t>(value); }
inline Simd lesser(Simd one, Simd other) { return one < other ? one : other; }
inline Simd greater(Simd one, Simd other) { return one > other ? one : other; }

// The sum of two prices, up to `lane_top`.
inline Simd capped_sum(Simd one, Simd other) { return lesser(one, lane_top - other) + other; }

inline bool any_lane(Simd lanes) {
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), &lanes, sizeof(lanes));
  return (halves[0] | halves[1]) != 0;
}

// Lanes 0 to 7 are those of `low`, and 8 to 15 those of `high`.
template <int... picked>
Simd pick_lanes(Simd low, Simd high) {
#ifdef __clang__
  return __builtin_shufflevector(low, high, picked...);
#else
  return __builtin_shuffle(low, high, Simd{picked...});
#endif
}

// The lane that falls vacant gets 0.
inline Simd shifted_up(Simd lanes) { return pick_lanes<7, 8, 9, 10, 11, 12, 13, 14>(Simd{}, lanes); }
inline Simd shifted_down(Simd lanes) { return pick_lanes<1, 2, 3, 4, 5, 6, 7, 8>(lanes, Simd{}); }

inline Simd least_of(std::span<const Simd> lines) {
  Simd least = in_all_lanes(lane_top);
  for (const Simd line : lines) least = lesser(least, line);
  return least;
}

inline std::int16_t least_lane(Simd lanes) {
  lanes = lesser(lanes, pick_lanes<4, 5, 6, 7, 0, 1, 2, 3>(lanes, lanes));
  lanes = lesser(lanes, pick_lanes<2, 3, 0, 1, 6, 7, 4, 5>(lanes, lanes));
  return lesser(lanes, shifted_down(lanes))[0];
}

// Three perfect shuffles exchange the three bits of a line's number with those of a lane's.
[[gnu::always_inline]] inline SimdBlock transposed(SimdBlock block) {
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    const SimdBlock from = block;
#pragma GCC unroll 4
    for (std::size_t line = 0; line < lane_count / 2; ++line) {
      block[2 * line] = pick_lanes<0, 8, 1, 9, 2, 10, 3, 11>(from[line], from[line + 4]);
      block[2 * line + 1] = pick_lanes<4, 12, 5, 13, 6, 14, 7, 15>(from[line], from[line + 4]);
    }
  }
  return block;
}

template <typename Vector>
Vector load(const void* first) {
  Vector vector;
  std::memcpy(&vector, first, sizeof(vector));
  return vector;
}

// Half as many numbers, twice as wide.
using SimdWords [[gnu::vector_size(16)]] = std::int32_t;
static_assert(std::endian::native == std::endian::little);

inline SimdWords first_half(Simd lanes) {
  return SimdWords(pick_lanes<0, 8, 1, 9, 2, 10, 3, 11>(lanes, Simd{}));
}
inline SimdWords second_half(Simd lanes) {
  return SimdWords(pick_lanes<4, 12, 5, 13, 6, 14, 7, 15>(lanes, Simd{}));
}

// The low 16 bits of each word.
inline Simd narrowed(SimdWords first, SimdWords second) {
  return pick_lanes<0, 2, 4, 6, 8, 10, 12, 14>(Simd(first), Simd(second));
}

// What `convert` makes of eight 32-bit items.
template <typename Item, typename Convert>
Simd lanes_of(const Item* items, Convert convert) {
  static_assert(sizeof(Item) == sizeof(std::int32_t));
  return narrowed(convert(load<SimdWords>(items)), convert(load<SimdWords>(items + lane_count / 2)));
}

}  // namespace wb
