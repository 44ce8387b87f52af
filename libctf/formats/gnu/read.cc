// Version 2 and 3 in the host's byte order are used where they lie. The rest is decoded.
#include "formats/ctf/decode.h"
#include "formats/ctf/header_text.h"
#include "formats/ctf/remark.h"
#include "formats/gnu/gnu.h"
#include "read/records.h"

#include <ctf-ext.h>

namespace ctf::gnu {
namespace {

bool recognises(Bytes start) { return read_preamble(start, CTF_MAGIC).has_value(); }

const Dialect& dialect_of(const Preamble& preamble) {
  for (const Dialect* dialect : {&v3, &v2, &v1_upgraded, &v1})
    if (dialect->version == preamble.version)
      return *dialect;
  fail(ECTF_CTFVERS);
}

/// Dumps show a version 1 dict as it is after conversion.
Header upgraded(Header header, const Sections& decoded) {
  header.version = CTF_VERSION_1_UPGRADED_3;
  header.offsets[string_section] = header.offsets[type_section] + decoded[type_section].size();
  header.offsets[section_count] = header.offsets[string_section] + decoded[string_section].size();
  return header;
}

/// GCC writes version 3 without either of these flags, and a linker keeps its nesting and sets
/// both.
bool may_be_from_compiler(const Header& header) {
  return header.flags & CTF_F_IDXSORTED || !(header.flags & CTF_F_DYNSTR);
}

ArrayTraits array_traits(const Header& header, const DictParts& parts) {
  using enum ArrayOrder;
  if (header.flags & CTF_F_ARRNELEMS)
    return {.is_flagged = true};
  if (const std::string_view remark = remark_in(parts.strings.stored());
      remark == outermost_first_remark || remark == inside_out_remark)
    return {.order = remark == inside_out_remark ? inside_out : outermost_first, .is_noted = true};
  if (header.version != v3.version)
    return {};
  switch (parts.provenance.compilers) {
  case Compilers::inverting:
    return {inside_out};
  case Compilers::proper:
    return {outermost_first};
  case Compilers::both:
    return {unknown};
  case Compilers::unknown:
    break;
  }
  return {may_be_from_compiler(header) ? unknown : outermost_first};
}

void read(Bytes bytes, DictParts& parts) {
  const Preamble preamble = *read_preamble(bytes, CTF_MAGIC);
  const Dialect& dialect = dialect_of(preamble);
  if (parts.symbols.exists() && dialect.ids == narrow_ids)
    fail(ECTF_NOTSUP, "ctf_bufopen: CTF version %d symsect not supported", dialect.version);
  const Header header = read_header(bytes, preamble, dialect);
  Sections sections = read_body(bytes, header, dialect, parts);

  // The older form of the function section was never released, and GNU does not read it either.
  if (!(header.flags & CTF_F_NEWFUNCINFO)) {
    parts.form.has_unread_functions = !sections[function_section].empty();
    sections[function_section] = sections[function_index_section] = {};
  }
  if (header.order != endian::native)
    for (unsigned section = 0; section < type_section; ++section)
      sections[section] = parts.hold(decode_words(sections[section], header.order));
  if (header.order != endian::native || !dialect.records.matches_model())
    sections[type_section] = parts.hold(
        decode_types(sections[type_section], dialect.records, header.order, parts.facts));
  take_records(sections[type_section], dialect.records.last_kind, parts);

  parts.labels = pairs_in(sections[label_section]);
  parts.bindings[BindingKind::object] = {Column<TypeId>(sections[object_section]),
                                         Column<StringRef>(sections[object_index_section])};
  parts.bindings[BindingKind::function] = {Column<TypeId>(sections[function_section]),
                                           Column<StringRef>(sections[function_index_section])};
  parts.bindings[BindingKind::variable] = pairs_in(sections[variable_section]);
  parts.traits.arrays = array_traits(header, parts);
  parts.traits.symbols.follows_dynamic_table = header.flags & CTF_F_DYNSTR;
  parts.form.format_number = CTF_EXT_FORMAT_GNU_V3;
  keep_header(&dialect == &v1 ? upgraded(header, sections) : header, parts);
}

SymbolSource symbol_source(Bytes bytes) {
  return read_preamble(bytes, CTF_MAGIC)->flags & CTF_F_DYNSTR ? SymbolSource::dynamic_table
                                                               : SymbolSource::full_table;
}

const char* version_name(uint8_t version) {
  if (version == CTF_VERSION_1_UPGRADED_3)
    return "CTF_VERSION_1_UPGRADED_3 (latest format, version 1 type boundaries)";
  return version == CTF_VERSION_2 ? "CTF_VERSION_2" : "CTF_VERSION_3";
}

std::vector<std::string> describe_header(const Dict& dict) {
  const Header* kept = kept_header(dict);
  Header header = kept ? *kept : Header{{v3.magic, v3.version, 0, endian::native}};
  // A link's output can gain this from its inputs.
  if (dict.traits().arrays.is_flagged)
    header.flags |= CTF_F_ARRNELEMS;
  return header_items(dict, header, version_name(header.version));
}

} // namespace

constinit const FormatReader reader{.recognises = recognises,
                                    .read = read,
                                    .names_parent = has_parent_name,
                                    .symbol_source = symbol_source,
                                    .joining = Joining::linked,
                                    .describe_header = describe_header};

} // namespace ctf::gnu
