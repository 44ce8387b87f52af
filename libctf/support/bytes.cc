#include "support/bytes.h"

#include <sys/mman.h>

namespace ctf {

void* allocate(size_t size) {
  constexpr size_t huge_page = size_t{2} << 20;
  [[maybe_unused]] constexpr size_t worth_populating = size_t{96} << 10;
  void* memory = nullptr;
  if (size >= huge_page && size <= PTRDIFF_MAX) {
    const size_t whole_pages = round_up(size, huge_page);
    memory = std::aligned_alloc(huge_page, whole_pages);
    if (memory)
      madvise(memory, whole_pages, MADV_HUGEPAGE);
  } else {
    memory = std::malloc(size ? size : 1);
  }
  if (!memory)
    throw std::bad_alloc();
#ifdef MADV_POPULATE_WRITE
  if (constexpr size_t page = 4096; size >= worth_populating && size < huge_page) {
    const uintptr_t first = round_up(reinterpret_cast<uintptr_t>(memory), page);
    madvise(reinterpret_cast<void*>(first), size - 2 * page, MADV_POPULATE_WRITE);
  }
#endif
  return memory;
}

} // namespace ctf
