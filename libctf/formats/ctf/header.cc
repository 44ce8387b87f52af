#include "formats/ctf/header.h"

#include "model/dict.h"
#include "read/inflate.h"
#include "support/reader.h"

#include <algorithm>

namespace ctf {
namespace {

struct KeptHeader final : Attachment {
  explicit KeptHeader(const Header& header) : header(header) {}
  Header header;
};

void check_index(const Header& header, Section section, Section index, const char* title,
                 const char* subject) {
  if (header.size_of(index) != 0 && header.size_of(index) != header.size_of(section))
    fail(ECTF_CORRUPT,
         "%s index section is neither empty nor the same length as the %s section: "
         "%" PRIu64 " versus %" PRIu64 " bytes",
         title, subject, header.size_of(section), header.size_of(index));
}

void check_offsets(const Header& header, const HeaderFormat& format) {
  const auto& offsets = header.offsets;
  for (unsigned section = 0; section < section_count; ++section)
    if (section != variable_section && offsets[section] > header.body_size())
      fail(ECTF_CORRUPT, "header offset exceeds CTF size");
  if (!std::is_sorted(offsets.begin(), offsets.end()))
    fail(ECTF_CORRUPT, "overlapping CTF sections");

  const uint64_t symbol_offsets = offsets[object_section] | offsets[function_section] |
                                  offsets[object_index_section] | offsets[function_index_section];
  if ((offsets[label_section] | offsets[variable_section] | offsets[type_section]) % 4 != 0 ||
      (symbol_offsets & format.symbol_offset_mask) != 0)
    fail(ECTF_CORRUPT, "CTF sections not properly aligned");

  check_index(header, object_section, object_index_section, "Object", "object");
  if (header.flags & CTF_F_NEWFUNCINFO)
    check_index(header, function_section, function_index_section, "Function", "function");
}

} // namespace

std::optional<Preamble> read_preamble(Bytes bytes, uint16_t magic) {
  if (bytes.size() < sizeof(ctf_preamble_t))
    return std::nullopt;
  const auto raw = load<ctf_preamble_t>(bytes.data());
  for (const endian order : {endian::native, foreign_endian})
    if (in_order(raw.ctp_magic, order) == magic)
      return Preamble{magic, raw.ctp_version, raw.ctp_flags, order};
  return std::nullopt;
}

bool has_parent_name(Bytes bytes) {
  constexpr size_t field = offsetof(ctf_header_t, cth_parname);
  return bytes.size() >= field + 4 && load<uint32_t>(&bytes[field]) != 0;
}

Header read_header(Bytes bytes, const Preamble& preamble, const Dialect& dialect) {
  if (preamble.flags & ~dialect.known_flags)
    fail(ECTF_FLAGS, "ctf_bufopen: invalid header flags: %x", preamble.flags);
  if (bytes.size() < dialect.header.size())
    fail(ECTF_NOCTFBUF);

  Reader reader(bytes, preamble.order, "header");
  reader.seek(sizeof(ctf_preamble_t));
  Header header{preamble};
  header.parent_label = StringRef(reader.u32());
  header.parent_name = StringRef(reader.u32());
  header.cu_name = StringRef(dialect.header.has_cu_name ? reader.u32() : 0);
  for (unsigned section = 0; section < section_count; ++section)
    if (dialect.header.has(section))
      header.offsets[section] = reader.u32();
  header.offsets[section_count] = header.offsets[string_section] + reader.u32();
  for (unsigned section = section_count; section-- > 0;)
    if (!dialect.header.has(section))
      header.offsets[section] = header.offsets[section + 1];

  check_offsets(header, dialect.header);
  return header;
}

Sections read_body(Bytes bytes, const Header& header, const Dialect& dialect, DictParts& parts) {
  StoredForm& form = parts.form;
  form.version = header.version;
  form.order = header.order;
  form.is_compressed = header.flags & CTF_F_COMPRESS;
  form.body_size = header.body_size();
  form.cu_name = header.cu_name;
  form.parent_name = header.parent_name;
  form.parent_label = header.parent_label;

  const size_t header_size = dialect.header.size();
  Bytes body = bytes.subspan(header_size);
  if (form.is_compressed) {
    Inflated inflated = inflate_exactly(body, form.body_size);
    form.length = header_size + inflated.consumed;
    body = parts.hold(std::move(inflated.data));
  } else if (form.body_size <= body.size()) {
    form.length = header_size + form.body_size;
  } else {
    fail(ECTF_CORRUPT, "%zu byte long CTF dictionary overruns %" PRIu64 " byte long CTF section",
         bytes.size(), header_size + form.body_size);
  }

  const auto start_of = [&](Section section) -> size_t { return header.offsets[section]; };
  form.layout = {header_size,
                 body.first(form.body_size),
                 start_of(label_section),
                 start_of(object_section),
                 start_of(function_section),
                 start_of(type_section),
                 start_of(string_section),
                 static_cast<size_t>(header.size_of(string_section))};
  Sections sections;
  for (unsigned section = 0; section < section_count; ++section)
    sections[section] = body.subspan(header.offsets[section], header.size_of(section));
  parts.ids = dialect.ids.as_child_if(header.parent_name != StringRef());
  parts.strings = Strings(StringSection(sections[string_section]), parts.strings.external());
  return sections;
}

void keep_header(const Header& header, DictParts& parts) {
  parts.form.header = std::make_unique<KeptHeader>(header);
}

const Header* kept_header(const Dict& dict) {
  const auto* kept = static_cast<const KeptHeader*>(dict.stored_form().header.get());
  return kept ? &kept->header : nullptr;
}

} // namespace ctf
