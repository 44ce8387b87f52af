#include "support/bytes.h"

#include <sys/mman.h>

namespace ctf {

void* allocate(size_t size) {
  // A huge page for the remainder would waste a megabyte on average.
  const size_t huge_bytes = size <= PTRDIFF_MAX ? size / huge_page * huge_page : 0;
  auto* memory = static_cast<std::byte*>(
      huge_bytes != 0 ? std::aligned_alloc(huge_page, round_up(size, huge_page))
                      : std::malloc(size ? size : 1));
  if (!memory)
    throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge_bytes != 0)
    madvise(memory, huge_bytes, MADV_HUGEPAGE);
#endif
#ifdef MADV_POPULATE_WRITE
  constexpr size_t page = 4096;
  if (constexpr size_t worth_populating = size_t{96} << 10; size - huge_bytes >= worth_populating) {
    const uintptr_t first = round_up(reinterpret_cast<uintptr_t>(memory + huge_bytes), page);
    madvise(reinterpret_cast<void*>(first), size - huge_bytes - 2 * page, MADV_POPULATE_WRITE);
  }
#endif
  return memory;
}

} // namespace ctf
