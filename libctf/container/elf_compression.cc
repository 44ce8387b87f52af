#include "container/elf_compression.h"

#include "read/inflate.h"
#include "support/result.h"

#include <elf.h>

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

} // namespace

bool is_compressed_elf_section(Bytes section) { return read_header(section).has_value(); }

std::optional<Buffer> expand_elf_section(Bytes section) {
  const std::optional<Compressed> found = read_header(section);
  if (!found)
    return std::nullopt;
  if (found->type == zstd_type)
    fail(ECTF_NOTSUP, "the section is compressed with zstd, and only zlib is supported");
  return inflate_exactly(found->stream, found->size).data;
}

} // namespace ctf
