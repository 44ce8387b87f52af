// Whoever passes a BFD has libbfd loaded, so it is reached through weak references, and never
// through a structure's layout. One binary thus serves every release of binutils.
#include "container/bfd.h"

#include "container/elf_ctf.h"
#include "container/section.h"

#include <cstdio>

struct bfd_section;

extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] int bfd_seek(bfd*, int64_t, int);
[[gnu::weak]] uint64_t bfd_read(void*, uint64_t, bfd*);
[[gnu::weak]] uint64_t bfd_bread(void*, uint64_t, bfd*); // bfd_read's name before 2.42
[[gnu::weak]] bfd_section* bfd_get_section_by_name(bfd*, const char*);
[[gnu::weak]] bool bfd_get_section_contents(bfd*, bfd_section*, void*, int64_t, uint64_t);
#pragma GCC visibility pop
}

namespace ctf {
namespace {

constexpr char description[] = "the caller's BFD";

class BfdSource final : public Source {
public:
  explicit BfdSource(bfd* file) : file_(file) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override {
    if (bfd_seek(file_, static_cast<int64_t>(offset), SEEK_SET) != 0)
      return 0;
    const uint64_t got = (bfd_read ? bfd_read : bfd_bread)(to, size, file_);
    return got <= size ? got : 0;
  }

private:
  bfd* file_;
};

/// No function gives a section's size, but reads beyond it fail, so it can be bisected.
Buffer read_foreign_section(bfd* file, bfd_section* section) {
  uint32_t size = 0;
  for (uint32_t bit = 1U << 30; bit != 0; bit >>= 1)
    if (std::byte probe; bfd_get_section_contents(file, section, &probe, (size | bit) - 1, 1))
      size |= bit;
  Buffer contents(size);
  if (!bfd_get_section_contents(file, section, contents.data(), 0, size))
    fail(ECTF_BFDERR, "ctf_bfdopen(): cannot read the CTF section");
  return contents;
}

} // namespace

std::unique_ptr<Archive> open_bfd(bfd* file, const ctf_sect_t* given) {
  if (!file)
    fail(EINVAL);
  if (!bfd_seek || !(bfd_read || bfd_bread) || !bfd_get_section_by_name ||
      !bfd_get_section_contents)
    fail(ECTF_BFDERR, "ctf_bfdopen(): libbfd's functions are not visible to libctf");

  // BFD is asked even about ELF. It hides the sections of a linker's shared libraries, and ld
  // takes success to mean that it will find a section of this name.
  bfd_section* section = given ? nullptr : bfd_get_section_by_name(file, ".ctf");
  if (!given && !section)
    return nullptr;

  const BfdSource source(file);
  if (has_elf_magic(source))
    return open_elf(ElfFile(source, description), given);
  const auto origin = std::make_shared<Origin>();
  return open_raw(given ? bytes_of(*given) : origin->keep(read_foreign_section(file, section)),
                  origin);
}

} // namespace ctf
