#include "read/open.h"

#include "format/archive.h"
#include "read/decode.h"
#include "read/header.h"
#include "read/inflate.h"
#include "read/long_names.h"
#include "read/sun.h"
#include "support/reader.h"

namespace ctf {
namespace {

void check_sections(const SymbolSections& sections) {
  const auto& symbols = sections.symbols;
  if (symbols && !sections.strings)
    fail(EINVAL);
  if (symbols && symbols->cts_entsize != sizeof(Elf32_Sym) &&
      symbols->cts_entsize != sizeof(Elf64_Sym))
    fail(ECTF_SYMTAB);
  if (symbols && !symbols->cts_data)
    fail(ECTF_SYMBAD);
  if (sections.strings && !sections.strings->cts_data)
    fail(ECTF_STRBAD);
}

/// Section names often live on the caller's stack.
ctf_sect_t with_own_name(Dict& dict, ctf_sect_t section) {
  section.cts_name = section.cts_name ? dict.arena.keep(section.cts_name) : "";
  return section;
}

void disown_symbols(Dict& dict) {
  dict.has_foreign_slots = true;
  dict.messages.warn("the section joins several CTF containers, whose symbol data describes the "
                     "linker's inputs and not this file, so symbols get no types");
}

void attach_symbols(Dict& dict, const SymbolSections& sections) {
  dict.has_foreign_slots = sections.fit == SymbolFit::by_name_only;
  if (sections.strings && !dict.has_foreign_slots)
    dict.strings.external = StringSection(bytes_of(*sections.strings));
  if (sections.symbols) {
    dict.symbol_source = with_own_name(dict, *sections.symbols);
    dict.string_source = with_own_name(dict, *sections.strings);
  }
}

int choose_data_model(const Dict& dict, uint64_t archive_model) {
  const size_t entry_size = dict.symbol_source.cts_entsize;
  // A linker states its own model in an archive, whatever it was linking for.
  if (!settings().gnu_compatible) {
    if (dict.provenance.elf_model != 0)
      return dict.provenance.elf_model;
    if (entry_size == sizeof(Elf32_Sym))
      return CTF_MODEL_ILP32;
  }
  if (archive_model == CTF_MODEL_ILP32 || archive_model == CTF_MODEL_LP64)
    return static_cast<int>(archive_model);
  if (entry_size != 0)
    return entry_size == sizeof(Elf32_Sym) ? CTF_MODEL_ILP32 : CTF_MODEL_LP64;
  return CTF_MODEL_NATIVE;
}

Bytes read_body(Dict& dict, Bytes bytes) {
  const size_t header_size = dict.dialect->header.size();
  const uint64_t size = dict.header.body_size();
  const Bytes rest = bytes.subspan(header_size);
  if (dict.header.flags & CTF_F_COMPRESS) {
    Inflated inflated = inflate_exactly(rest, size);
    dict.stored_length = header_size + inflated.consumed;
    return dict.hold(std::move(inflated.data));
  }
  if (size > rest.size())
    fail(ECTF_CORRUPT, "%zu byte long CTF dictionary overruns %" PRIu64 " byte long CTF section",
         bytes.size(), header_size + size);
  dict.stored_length = header_size + size;
  return rest.first(size);
}

void decode_sections(Dict& dict, Bytes body) {
  Header& header = dict.header;
  auto& sections = dict.sections;
  for (unsigned section = 0; section < section_count; ++section)
    sections[section] = header.slice(body, section);
  if (dict.dialect->is_sun())
    return decode_sun_sections(dict);
  // The older form of the function section was never released, and GNU does not read it either.
  if (!(header.flags & CTF_F_NEWFUNCINFO))
    sections[function_section] = sections[function_index_section] = {};

  const RecordFormat& format = dict.dialect->records;
  if (header.order != endian::native)
    for (unsigned section = 0; section < type_section; ++section)
      sections[section] = dict.hold(decode_words(sections[section], header.order));
  if (header.order != endian::native || format.narrow)
    sections[type_section] = dict.hold(decode_types(sections[type_section], format, header.order));

  // Dumps show a version 1 dict as it is after conversion.
  if (dict.dialect == &gnu::v1) {
    header.version = CTF_VERSION_1_UPGRADED_3;
    header.offsets[string_section] = header.offsets[type_section] + sections[type_section].size();
    header.offsets[section_count] =
        header.offsets[string_section] + sections[string_section].size();
  }
}

[[gnu::noinline]] void check_root_name(const Strings& strings, Record record) {
  if (!record.is_root() || record.name_space() == Namespace::none || strings.find(record.name()))
    return;
  const bool is_external = record.name() & Strings::external_bit;
  fail(is_external && !strings.external.exists() ? ECTF_STRTAB : ECTF_BADNAME);
}

/// The one pass that opening makes over the records.
void index_records(Dict& dict) {
  const Bytes section = dict.sections[type_section];
  const size_t stored_strings = dict.strings.stored.size();
  const std::byte* const end = section.data() + section.size();
  constexpr size_t typical_record = 24;
  Table<Record> records;
  records.reserve(section.size() / typical_record);
  for (const std::byte* at = section.data(); at != end;) {
    const Record record(at);
    const size_t room = end - at;
    const bool has_head =
        room >= Record::long_head || (room >= Record::short_head && !record.has_long_head());
    if (has_head && record.kind() > Kind::slice) [[unlikely]]
      fail_bad_kind(static_cast<unsigned>(record.kind()));
    const size_t length = has_head ? record.length() : SIZE_MAX;
    if (length > room) [[unlikely]]
      fail_corrupt("type section", at - section.data(), "record overruns the section");
    if (record.name() >= stored_strings) [[unlikely]]
      check_root_name(dict.strings, record);
    // Passing `record` by reference would keep it out of a register.
    records.push_back(Record(at));
    at += length;
  }
  if (records.size() > dict.dialect->parent_max)
    fail_corrupt("type section", 0, "more types than the format has IDs for");
  dict.stored_types = records.size();
  dict.records = std::move(records);
}

} // namespace

SymbolTable SymbolSections::checked_table() const {
  check_sections(*this);
  SymbolTable table;
  if (symbols)
    table =
        SymbolTable(bytes_of(*symbols), symbols->cts_entsize, StringSection(bytes_of(*strings)));
  table.order = order;
  return table;
}

Bytes following_container(Bytes bytes, size_t end) {
  constexpr size_t longest_padding = 4096;
  const size_t limit = std::min(bytes.size(), end + longest_padding);
  while (end < limit && bytes[end] == std::byte{0})
    ++end;
  const Bytes rest = bytes.subspan(end);
  return read_preamble(rest) || archive_format::has_magic(rest) ? rest : Bytes();
}

DictRef open_dict(const ctf_sect_t& data, const SymbolSections& sections,
                  std::shared_ptr<Origin> origin, uint64_t archive_model) {
  const SymbolTable symbols = sections.checked_table();
  const Bytes bytes = bytes_of(data);
  const std::optional<Preamble> preamble = read_preamble(bytes);
  if (!preamble)
    fail(ECTF_NOCTFBUF);
  const Dialect& dialect = dialect_of(*preamble);
  if (sections.symbols && (&dialect == &gnu::v1 || &dialect == &gnu::v1_upgraded))
    fail(ECTF_NOTSUP, "ctf_bufopen: CTF version %d symsect not supported", dialect.version);

  DictRef dict = DictRef::create();
  dict->dialect = &dialect;
  dict->header = read_header(bytes, *preamble, dialect);
  if (origin)
    dict->provenance = origin->provenance;
  dict->origin = std::move(origin);
  dict->data_source = with_own_name(*dict, data);
  dict->symbols = symbols;
  attach_symbols(*dict, sections);
  dict->set_data_model(choose_data_model(*dict, archive_model));

  decode_sections(*dict, read_body(*dict, bytes));
  dict->strings.stored = StringSection(dict->sections[string_section]);
  index_records(*dict);
  check_long_names(*dict);

  if (dict->header.cu_name != 0)
    dict->cu_name = dict->strings[dict->header.cu_name];
  if (dict->header.parent_name != 0) {
    dict->parent_name = dict->strings[dict->header.parent_name];
    dict->become_child();
  }
  if (dialect.is_sun()) {
    finish_sun_dict(*dict);
    if (sections.fit == SymbolFit::joined ||
        !following_container(bytes, dict->stored_length).empty())
      disown_symbols(*dict);
  }
  return dict;
}

} // namespace ctf
