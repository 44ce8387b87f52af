#include "container/elf_compression.h"

#include "read/inflate.h"
#include "support/limits.h"
#include "support/result.h"

#include <elf.h>

#include <cinttypes>

// libzstd is no dependency, but ctftool and most builds of binutils have it loaded.
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] size_t ZSTD_decompress(void*, size_t, const void*, size_t);
[[gnu::weak]] const char* ZSTD_getErrorName(size_t);
#pragma GCC visibility pop
}

namespace ctf {
namespace {

constexpr uint32_t zstd_type = 2;

struct Compressed {
  uint32_t type;
  uint64_t size;
  Bytes stream;
};

template <class Chdr> std::optional<Compressed> read_as(Bytes section, endian order) {
  if (section.size() < sizeof(Chdr) + 4)
    return std::nullopt;
  const auto header = load<Chdr>(section.data());
  const Compressed found{in_order(header.ch_type, order), in_order(header.ch_size, order),
                         section.subspan(sizeof header)};
  const uint32_t start = in_order(load<uint32_t>(found.stream.data()), endian::big);
  const bool is_zlib =
      found.type == ELFCOMPRESS_ZLIB && (start >> 24 & 15) == Z_DEFLATED && (start >> 16) % 31 == 0;
  const bool is_zstd = found.type == zstd_type && start == 0x28b52ffd;
  return is_zlib || is_zstd ? std::optional(found) : std::nullopt;
}

/// A 64-bit header has a zero word where a 32-bit one has the size.
std::optional<Compressed> read_header(Bytes section) {
  const bool is_64_bit = section.size() >= 8 && load<uint32_t>(&section[4]) == 0;
  for (const endian order : {endian::little, endian::big})
    if (auto found =
            is_64_bit ? read_as<Elf64_Chdr>(section, order) : read_as<Elf32_Chdr>(section, order))
      return found;
  return std::nullopt;
}

Buffer expand_zstd(Bytes stream, uint64_t size) {
  if (!ZSTD_decompress || !ZSTD_getErrorName)
    fail(ECTF_NOTSUP, "the section is compressed with zstd, and this program is not linked with "
                      "libzstd: ctftool can read it");
  if (size > limits::inflated_bytes)
    fail(ECTF_CORRUPT, "compressed data claims %" PRIu64 " bytes, above the limit of %zu", size,
         limits::inflated_bytes);
  Buffer expanded(size);
  const size_t result = ZSTD_decompress(expanded.data(), size, stream.data(), stream.size());
  if (result != size)
    fail(ECTF_DECOMPRESS, "cannot expand the zstd section: %s",
         result < size ? "it is shorter than its header says" : ZSTD_getErrorName(result));
  return expanded;
}

} // namespace

bool is_compressed_elf_section(Bytes section) { return read_header(section).has_value(); }

std::optional<Buffer> expand_elf_section(Bytes section) {
  const std::optional<Compressed> found = read_header(section);
  if (!found)
    return std::nullopt;
  if (found->type == zstd_type)
    return expand_zstd(found->stream, found->size);
  return inflate_exactly(found->stream, found->size).data;
}

} // namespace ctf
