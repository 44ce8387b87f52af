// Whoever passes a BFD has libbfd loaded, so it is reached through weak references, and never
// through a structure's layout. One binary thus serves every release of binutils.
#include "container/bfd.h"

#include "container/elf_ctf.h"
#include "container/section.h"

#include <cstdio>

struct bfd_section;

// Those that take a size are declared without parameters, since its width varies.
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] int bfd_seek(bfd*, int64_t, int);
[[gnu::weak]] void bfd_read();
[[gnu::weak]] void bfd_bread(); // bfd_read's name before 2.42
[[gnu::weak]] uint32_t bfd_scan_vma(const char*, const char**, int);
[[gnu::weak]] bfd_section* bfd_get_section_by_name(bfd*, const char*);
[[gnu::weak]] void bfd_get_section_contents();
#pragma GCC visibility pop
}

namespace ctf {
namespace {

constexpr char description[] = "the caller's BFD";

/// A libbfd for a 32-bit host and only 32-bit targets has 32-bit addresses and sizes. It then
/// cannot read this number, both of whose halves are 1.
bool has_wide_sizes() {
  return sizeof(void*) == 8 || !bfd_scan_vma || bfd_scan_vma("100000001", nullptr, 16) == 1;
}

template <class Size> uint64_t read_bytes(bfd* file, void* to, size_t size) {
  return reinterpret_cast<Size (*)(void*, Size, bfd*)>(bfd_read ? bfd_read : bfd_bread)(to, size,
                                                                                        file);
}

bool read_section(bfd* file, bfd_section* section, void* to, int64_t offset, uint32_t size) {
  const auto read = [&]<class Size>(Size count) {
    return reinterpret_cast<bool (*)(bfd*, bfd_section*, void*, int64_t, Size)>(
        bfd_get_section_contents)(file, section, to, offset, count);
  };
  return has_wide_sizes() ? read(uint64_t{size}) : read(size);
}

class BfdSource final : public Source {
public:
  explicit BfdSource(bfd* file) : file_(file) {}

  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override {
    if (bfd_seek(file_, static_cast<int64_t>(offset), SEEK_SET) != 0)
      return 0;
    const uint64_t got =
        (has_wide_sizes() ? read_bytes<uint64_t> : read_bytes<uint32_t>)(file_, to, size);
    return got <= size ? got : 0;
  }

private:
  bfd* file_;
};

/// No function gives a section's size, but reads beyond it fail, so it can be bisected.
Buffer read_foreign_section(bfd* file, bfd_section* section) {
  uint32_t size = 0;
  for (uint32_t bit = 1U << 30; bit != 0; bit >>= 1)
    if (std::byte probe; read_section(file, section, &probe, (size | bit) - 1, 1))
      size |= bit;
  Buffer contents(size);
  if (!read_section(file, section, contents.data(), 0, size))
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
    return open_elf(ElfFile(source, description), CTF_EXT_FROM_CTF, given);
  const auto origin = std::make_shared<Origin>();
  return open_raw(given ? bytes_of(*given) : origin->keep(read_foreign_section(file, section)),
                  origin);
}

} // namespace ctf
