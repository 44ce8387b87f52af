#include "container/open_dict.h"

#include "container/archive_layout.h"
#include "formats/table.h"
#include "query/arrays.h"
#include "read/long_names.h"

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
ctf_sect_t with_own_name(ctf_sect_t section, DictParts& parts) {
  section.cts_name = section.cts_name ? parts.texts.keep(section.cts_name) : "";
  return section;
}

void attach_symbols(const SymbolSections& sections, DictParts& parts) {
  if (sections.strings && sections.fit != SymbolFit::by_name_only)
    parts.strings = Strings({}, StringSection(bytes_of(*sections.strings)));
  if (sections.symbols) {
    parts.form.symbols = with_own_name(*sections.symbols, parts);
    parts.form.strings = with_own_name(*sections.strings, parts);
    parts.form.has_stand_in_symbols = sections.is_stand_in;
  }
}

int choose_data_model(const DictParts& parts, uint64_t archive_model) {
  const size_t entry_size = parts.form.symbols.cts_entsize;
  // A linker states its own model in an archive, whatever it was linking for.
  if (!settings().gnu_compatible) {
    if (parts.provenance.elf_model != 0)
      return parts.provenance.elf_model;
    if (entry_size == sizeof(Elf32_Sym))
      return CTF_MODEL_ILP32;
  }
  if (archive_model == CTF_MODEL_ILP32 || archive_model == CTF_MODEL_LP64)
    return static_cast<int>(archive_model);
  if (entry_size != 0)
    return entry_size == sizeof(Elf32_Sym) ? CTF_MODEL_ILP32 : CTF_MODEL_LP64;
  return CTF_MODEL_NATIVE;
}

DictRef open_outline(const Format& format, const Dict& child) {
  const std::shared_ptr<Origin>& origin = child.stored_form().origin;
  if (!format.reader->recognises(origin->outline) || format.reader->names_parent(origin->outline))
    fail(ECTF_CORRUPT, "section %s holds no parent", format.info.outline_section);
  DictParts parts;
  parts.traits.is_outline = true;
  parts.provenance = child.provenance();
  parts.data_model = child.data_model();
  parts.form.knows_data_model = true;
  parts.form.origin = origin;
  parts.form.data = {format.info.outline_section, origin->outline.data(), origin->outline.size(),
                     1};
  format.reader->read(origin->outline, parts);
  DictRef outline = DictRef::create(std::move(parts));
  check_long_names(*outline);
  return outline;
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
  return recognise_format(rest) || archive_layout::has_magic(rest) ? rest : Bytes();
}

DictRef open_dict(const ctf_sect_t& data, const SymbolSections& sections,
                  std::shared_ptr<Origin> origin, uint64_t archive_model) {
  DictParts parts;
  parts.symbols = sections.checked_table();
  const Bytes bytes = bytes_of(data);
  const Format* format = recognise_format(bytes);
  if (!format)
    fail(ECTF_NOCTFBUF);

  if (origin)
    parts.provenance = origin->provenance;
  parts.form.origin = std::move(origin);
  parts.form.data = with_own_name(data, parts);
  attach_symbols(sections, parts);
  parts.data_model = choose_data_model(parts, archive_model);
  parts.form.knows_data_model =
      parts.symbols.exists() || (parts.provenance.elf_model != 0 && !settings().gnu_compatible);

  format->reader->read(bytes, parts);
  assert(parts.form.length > 0 && parts.form.length <= bytes.size());
  assert(all_formats()[parts.form.format_number].reader == format->reader);

  const bool is_joined =
      format->reader->joining == Joining::as_members && parts.traits.symbols.has_entry_for_each &&
      (sections.fit == SymbolFit::joined || !following_container(bytes, parts.form.length).empty());
  if (is_joined)
    parts.traits.symbols.meaning = SymbolTraits::Meaning::none;
  else if (sections.fit == SymbolFit::by_name_only)
    parts.traits.symbols.meaning = SymbolTraits::Meaning::another_table;

  DictRef dict = DictRef::create(std::move(parts));
  check_long_names(*dict);
  if (const Origin* file = dict->stored_form().origin.get();
      dict->awaits_parent() && file && !file->outline.empty())
    dict->import_outline(open_outline(*format, *dict));
  if (dict->provenance().compilers == Compilers::both &&
      dict->traits().arrays.order == ArrayOrder::unknown && has_uneven_arrays(*dict))
    dict->messages().warn("array bounds may be reversed: the file was made both by GCC before 14, "
                          "which stores them in reverse, and by a later one");
  if (is_joined)
    dict->messages().warn("the section joins several CTF containers, whose symbol data describes "
                          "the linker's inputs and not this file, so symbols get no types");
  return dict;
}

} // namespace ctf
