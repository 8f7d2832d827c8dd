#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

namespace wb {

// A search that walks down a column enters a new page with each step, and large pages make that cheaper.
void prefer_huge_pages(void* memory, std::size_t bytes);

// An array that starts as zero bytes. The system supplies each page when it is first used, so a short wire
// on a huge board pays only for the part that it visits.
template <typename Item>
class ZeroedArray {
  static_assert(std::is_trivial_v<Item>);

 public:
  explicit ZeroedArray(std::size_t size)
      : size_(size), items_(static_cast<Item*>(std::calloc(size + spare_items, item_bytes))) {
    if (!items_) throw std::bad_alloc();
    prefer_huge_pages(items_.get(), size * item_bytes);
  }

  Item& operator[](std::size_t index) { return items_[index]; }
  const Item& operator[](std::size_t index) const { return items_[index]; }
  const Item* data() const { return items_.get(); }
  std::size_t size() const { return size_; }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): items may be pointers.
  static constexpr std::size_t item_bytes = sizeof(Item);
  static constexpr std::size_t spare_items = 8;  // A vector may be read from the last item on.

  struct Free {
    void operator()(Item* items) const { std::free(items); }
  };

  std::size_t size_;
  std::unique_ptr<Item[], Free> items_;
};

}  // namespace wb
