#include "read/header.h"

#include "format/gnu.h"
#include "format/sun.h"
#include "support/reader.h"

#include <algorithm>

namespace ctf {
namespace {

constexpr std::array dialects{&gnu::v1, &gnu::v1_upgraded, &gnu::v2, &gnu::v3, &sun::v2, &sun::v3};

void check_index(const Header& header, Section section, Section index, const char* title,
                 const char* subject) {
  if (header.size_of(index) != 0 && header.size_of(index) != header.size_of(section))
    fail(ECTF_CORRUPT,
         "%s index section is neither empty nor the same length as the %s section: "
         "%" PRIu64 " versus %" PRIu64 " bytes",
         title, subject, header.size_of(section), header.size_of(index));
}

void check_offsets(const Header& header) {
  const auto& offsets = header.offsets;
  for (unsigned section = 0; section < section_count; ++section)
    if (section != variable_section && offsets[section] > header.body_size())
      fail(ECTF_CORRUPT, "header offset exceeds CTF size");
  if (!std::is_sorted(offsets.begin(), offsets.end()))
    fail(ECTF_CORRUPT, "overlapping CTF sections");

  const uint64_t symbol_offsets = offsets[object_section] | offsets[function_section] |
                                  offsets[object_index_section] | offsets[function_index_section];
  if ((offsets[label_section] | offsets[variable_section] | offsets[type_section]) % 4 != 0 ||
      (symbol_offsets & (header.magic == sun_magic ? 1 : 2)) != 0)
    fail(ECTF_CORRUPT, "CTF sections not properly aligned");

  check_index(header, object_section, object_index_section, "Object", "object");
  if (header.flags & CTF_F_NEWFUNCINFO)
    check_index(header, function_section, function_index_section, "Function", "function");
}

} // namespace

std::optional<Preamble> read_preamble(Bytes bytes) {
  if (bytes.size() < sizeof(ctf_preamble_t))
    return std::nullopt;
  const auto raw = load<ctf_preamble_t>(bytes.data());
  for (const endian order : {endian::native, foreign_endian})
    for (const Dialect* dialect : dialects)
      if (in_order(raw.ctp_magic, order) == dialect->magic)
        return Preamble{dialect->magic, raw.ctp_version, raw.ctp_flags, order};
  return std::nullopt;
}

bool is_child_dict(Bytes bytes) {
  constexpr size_t field = offsetof(ctf_header_t, cth_parname);
  return read_preamble(bytes) && bytes.size() >= field + 4 && load<uint32_t>(&bytes[field]) != 0;
}

const Dialect& dialect_of(const Preamble& preamble) {
  for (const Dialect* dialect : dialects)
    if (dialect->magic == preamble.magic && dialect->version == preamble.version)
      return *dialect;
  if (preamble.magic == sun_magic)
    fail(ECTF_CTFVERS, "%s CTF version %d is not supported",
         preamble.version == sun::macos_version ? "macOS" : "Sun", preamble.version);
  fail(ECTF_CTFVERS);
}

Header read_header(Bytes bytes, const Preamble& preamble, const Dialect& dialect) {
  if (preamble.flags & ~dialect.known_flags)
    fail(ECTF_FLAGS, "ctf_bufopen: invalid header flags: %x", preamble.flags);
  if (bytes.size() < dialect.header.size())
    fail(ECTF_NOCTFBUF);

  Reader reader(bytes, preamble.order, "header");
  reader.seek(sizeof(ctf_preamble_t));
  Header header{preamble.magic, preamble.version, preamble.flags, preamble.order};
  header.parent_label = reader.u32();
  header.parent_name = reader.u32();
  header.cu_name = dialect.header.has_cu_name ? reader.u32() : 0;
  for (unsigned section = 0; section < section_count; ++section)
    if (dialect.header.has(section))
      header.offsets[section] = reader.u32();
  header.offsets[section_count] = header.offsets[string_section] + reader.u32();
  for (unsigned section = section_count; section-- > 0;)
    if (!dialect.header.has(section))
      header.offsets[section] = header.offsets[section + 1];

  check_offsets(header);
  return header;
}

} // namespace ctf
