// A priority queue for small whole keys: a stack per key, and a bit per key that says which are in use.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "search/zeroed_array.hpp"

namespace wb {

// Of equal keys the newest comes first, which makes A* dive at its target. Keys may fall as well as rise.
// Those outside the buckets' range wait in a heap.
template <typename Value>
class BucketQueue {
 public:
  void clear() {
    std::fill(in_use_.begin() + std::min(low_word_, end_word_), in_use_.begin() + end_word_, 0);
    low_word_ = word_count;
    end_word_ = 0;
    base_ = 0;
    in_buckets_ = 0;
    free_ = none;
    entries_.clear();
    outside_.clear();
  }

  bool empty() const { return in_buckets_ == 0 && outside_.empty(); }

  [[gnu::always_inline]] void push(std::int64_t key, const Value& value) {
    std::uint32_t index = free_;
    if (index == none) [[unlikely]] {
      index = add_entry();
    } else {
      free_ = entries_[index].below;
    }
    entries_[index].value = value;
    link(key, index);
  }

  // The value with the least key.
  [[gnu::always_inline]] Value pop() {
    if (!outside_.empty()) [[unlikely]] {
      if (in_buckets_ == 0) move_range_to_heap();
      if (!outside_.empty() && outside_.front().first < base_) return release(pop_outside().second);
    }
    while (in_use_[low_word_] == 0) ++low_word_;
    const std::size_t bucket = low_word_ * 64 + std::countr_zero(in_use_[low_word_]);
    const std::uint32_t index = top_[bucket];
    const std::uint32_t below = top_[bucket] = entries_[index].below;
    in_use_[low_word_] &= in_use_[low_word_] - (below == none ? 1 : 0);
    --in_buckets_;
    return release(index);
  }

  // Visits every value that still waits, and some that have left.
  template <typename Visit>
  void for_each_held(Visit visit) const {
    for (const Entry& entry : entries_) visit(entry.value);
  }

 private:
  static constexpr std::size_t word_count = 512;
  static constexpr std::int64_t bucket_count = word_count * 64;
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Entry {
    Value value;
    std::uint32_t below;
  };

  [[gnu::noinline]] std::uint32_t add_entry() {
    entries_.emplace_back();
    return static_cast<std::uint32_t>(entries_.size() - 1);
  }

  Value release(std::uint32_t index) {
    entries_[index].below = std::exchange(free_, index);
    return entries_[index].value;
  }

  [[gnu::always_inline]] void link(std::int64_t key, std::uint32_t index) {
    const auto bucket = static_cast<std::uint64_t>(key - base_);
    if (bucket >= bucket_count) [[unlikely]] {
      push_outside(key, index);
      return;
    }
    const std::size_t word = bucket / 64;
    const auto was_used = static_cast<std::uint32_t>(in_use_[word] >> (bucket % 64) & 1);
    entries_[index].below = top_[bucket] | (was_used - 1);  // Or `none`, with no branch to guess.
    top_[bucket] = index;
    in_use_[word] |= std::uint64_t{1} << (bucket % 64);
    low_word_ = std::min(low_word_, word);
    end_word_ = std::max(end_word_, word + 1);
    ++in_buckets_;
  }

  [[gnu::noinline]] void push_outside(std::int64_t key, std::uint32_t index) {
    outside_.emplace_back(key, index);
    std::push_heap(outside_.begin(), outside_.end(), std::greater{});
  }

  [[gnu::noinline]] std::pair<std::int64_t, std::uint32_t> pop_outside() {
    std::pop_heap(outside_.begin(), outside_.end(), std::greater{});
    const auto least = outside_.back();
    outside_.pop_back();
    return least;
  }

  // Leaves room below the heap's least key, for keys that fall.
  [[gnu::noinline]] void move_range_to_heap() {
    base_ = outside_.front().first - bucket_count / 4;
    while (!outside_.empty() && outside_.front().first < base_ + bucket_count) {
      const auto [key, index] = pop_outside();
      link(key, index);
    }
  }

  std::array<std::uint64_t, word_count> in_use_{};
  ZeroedArray<std::uint32_t> top_{bucket_count};
  std::vector<Entry> entries_;
  std::vector<std::pair<std::int64_t, std::uint32_t>> outside_;
  std::int64_t base_ = 0;
  std::size_t low_word_ = word_count;
  std::size_t end_word_ = 0;
  std::size_t in_buckets_ = 0;
  std::uint32_t free_ = none;
};

}  // namespace wb
