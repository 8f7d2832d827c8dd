#include "search/zeroed_array.hpp"

#include <sys/mman.h>

namespace wb {

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  // In a larger array, one short wire would have far more cleared for it than it uses.
  constexpr std::size_t most_bytes = 128 * huge_page;
  if (bytes > most_bytes || std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // Only a hint, so it may fail.
}

}  // namespace wb
