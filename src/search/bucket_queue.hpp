// A priority queue for small whole keys: a stack per key, and a bit per key that says which are in use.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace wb {

// Of equal keys the newest comes first, which makes A* dive at its target. Keys may fall as well as rise.
// Those outside the buckets' range wait in a heap.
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

  [[gnu::always_inline]] void push(std::int64_t key, std::uint32_t value) {
    const auto bucket = static_cast<std::uint64_t>(key - base_);
    if (bucket >= bucket_count) [[unlikely]] {
      push_outside(key, value);
      return;
    }
    const std::size_t word = bucket / 64;
    const std::uint64_t bit = std::uint64_t{1} << (bucket % 64);
    top_[bucket] = store({value, (in_use_[word] & bit) != 0 ? top_[bucket] : none});
    in_use_[word] |= bit;
    low_word_ = std::min(low_word_, word);
    end_word_ = std::max(end_word_, word + 1);
    ++in_buckets_;
  }

  // The value with the least key.
  std::uint32_t pop() {
    if (!outside_.empty()) [[unlikely]] {
      if (in_buckets_ == 0) move_range_to_heap();
      if (!outside_.empty() && outside_.front().first < base_) return pop_outside().second;
    }
    while (in_use_[low_word_] == 0) ++low_word_;
    const std::size_t bucket = low_word_ * 64 + std::countr_zero(in_use_[low_word_]);
    const std::uint32_t index = top_[bucket];
    const Entry entry = entries_[index];
    top_[bucket] = entry.below;
    if (entry.below == none) in_use_[low_word_] &= in_use_[low_word_] - 1;
    entries_[index].below = std::exchange(free_, index);
    --in_buckets_;
    return entry.value;
  }

 private:
  static constexpr std::size_t word_count = 512;
  static constexpr std::int64_t bucket_count = word_count * 64;
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Entry {
    std::uint32_t value;
    std::uint32_t below;
  };

  std::uint32_t store(Entry entry) {
    if (free_ == none) {
      entries_.push_back(entry);
      return static_cast<std::uint32_t>(entries_.size() - 1);
    }
    const std::uint32_t index = std::exchange(free_, entries_[free_].below);
    entries_[index] = entry;
    return index;
  }

  [[gnu::noinline]] void push_outside(std::int64_t key, std::uint32_t value) {
    outside_.emplace_back(key, value);
    std::push_heap(outside_.begin(), outside_.end(), std::greater{});
  }

  std::pair<std::int64_t, std::uint32_t> pop_outside() {
    std::pop_heap(outside_.begin(), outside_.end(), std::greater{});
    const auto least = outside_.back();
    outside_.pop_back();
    return least;
  }

  // Leaves room below the heap's least key, for keys that fall.
  void move_range_to_heap() {
    base_ = outside_.front().first - bucket_count / 4;
    while (!outside_.empty() && outside_.front().first < base_ + bucket_count) {
      const auto [key, value] = pop_outside();
      push(key, value);
    }
  }

  std::array<std::uint64_t, word_count> in_use_{};
  std::unique_ptr<std::uint32_t[]> top_ = std::make_unique_for_overwrite<std::uint32_t[]>(bucket_count);
  std::vector<Entry> entries_;
  std::vector<std::pair<std::int64_t, std::uint32_t>> outside_;
  std::int64_t base_ = 0;
  std::size_t low_word_ = word_count;
  std::size_t end_word_ = 0;
  std::size_t in_buckets_ = 0;
  std::uint32_t free_ = none;
};

}  // namespace wb
