#include "container/elf_ctf.h"

#include "container/provenance.h"
#include "container/section.h"
#include "formats/table.h"
#include "query/symbols.h"

namespace ctf {
namespace {

/// Chooses and loads the symbol table that a dict was made for.
class SymbolLoader {
public:
  SymbolLoader(const ElfFile& elf, const ElfFile* stripped, Origin& origin)
      : elf_(elf), stripped_(stripped), origin_(origin) {}

  /// Another of the file's tables, if the dict's entries follow that and not the one that it has.
  std::optional<SymbolSections> better_table(const Dict& dict) const {
    const SymbolTraits& traits = dict.traits().symbols;
    if (dict.symbols().exists() && (!traits.checksum || follows_table(dict, dict.symbols())))
      return std::nullopt;
    for (const uint32_t type : {SHT_DYNSYM, SHT_SYMTAB})
      if (const SymbolSections other = load(elf_, elf_.of_type(type));
          other.symbols && follows_table(dict, other.checked_table()))
        return other;
    return std::nullopt;
  }

  SymbolSections operator()(Bytes data) const {
    const Bytes dict = first_dict_in(data);
    const Format* format = recognise_format(dict);
    switch (format ? format->reader->symbol_source(dict) : SymbolSource::full_table) {
    case SymbolSource::dynamic_table:
      return load_dynamic_table();
    case SymbolSource::linked_table:
      return load(elf_, table_linked_from(format->info.section_name));
    case SymbolSource::full_table:
      break;
    }
    return load(elf_, elf_.of_type(SHT_SYMTAB));
  }

private:
  SymbolSections load_dynamic_table() const {
    const ElfFile& main = stripped_ ? *stripped_ : elf_;
    if (const ElfSection* dynamic = main.of_type(SHT_DYNSYM))
      return load(main, dynamic);
    // ld asks for it even with no dynamic symbols, and a debug file has lost them. Only in a
    // static executable can the dict have been made for the one table that there is.
    SymbolSections sections = load(elf_, elf_.of_type(SHT_SYMTAB));
    const bool is_static = elf_.is_executable() && !elf_.is_emptied(".dynsym");
    sections.fit = is_static ? SymbolFit::exact : SymbolFit::by_name_only;
    sections.is_stand_in = true;
    return sections;
  }

  /// Without a link there is no guessing at .dynsym, whose order would give wrong types.
  const ElfSection* table_linked_from(const char* name) const {
    const ElfSection* section = elf_.named(name);
    const ElfSection* linked = section ? elf_.linked_from(*section) : nullptr;
    return linked && (linked->type == SHT_SYMTAB || linked->type == SHT_DYNSYM)
               ? linked
               : elf_.of_type(SHT_SYMTAB);
  }

  SymbolSections load(const ElfFile& file, const ElfSection* symbols) const {
    const auto load_section = [&](const ElfSection& section, size_t entry_size) {
      const Bytes bytes = origin_.keep(file.read(section));
      return ctf_sect_t{section.name, bytes.data(), bytes.size(), entry_size};
    };
    SymbolSections sections{.symbols = {}, .strings = {}, .order = file.order()};
    if (const ElfSection* strings = symbols ? file.linked_from(*symbols) : nullptr) {
      sections.symbols =
          load_section(*symbols, file.is_64_bit() ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
      sections.strings = load_section(*strings, 0);
    }
    return sections;
  }

  const ElfFile& elf_;
  const ElfFile* stripped_;
  Origin& origin_;
};

/// A partial link can leave several sections of the name.
ctf_sect_t load_data(const ElfFile& elf, const char* name, Origin& origin) {
  Buffer whole;
  for (const ElfSection* section : elf.all_named(name))
    if (whole.size() == 0)
      whole = elf.read(*section);
    else
      whole.append(elf.read(*section).bytes());
  const Bytes bytes = origin.keep(std::move(whole));
  return {name, bytes.data(), bytes.size(), 1};
}

bool uses_external_strings(const Dict& dict) {
  bool found = false;
  for_each_string_ref(dict, [&](StringRef ref) { found |= Strings::is_external(ref); });
  return found;
}

bool has_positional_symbols(const Dict& dict) {
  const SymbolTraits& traits = dict.traits().symbols;
  return traits.has_entry_for_each && traits.meaning == SymbolTraits::Meaning::this_table &&
         dict.objects().stored().types.size() + dict.functions().stored().types.size() > 0;
}

/// The symbols' byte order is certain here, so this need not wait for a query.
void report_mismatch(const Dict& dict) {
  if (!dict.symbols().exists())
    dict.messages().warn("symbols get no types: the symbol table whose order they follow has been "
                         "stripped");
  else if (!dict.traits().symbols.checksum)
    std::ignore = dict.objects().size() + dict.functions().size();
}

[[noreturn]] void fail_for_lack_of_strings(const ElfFile& elf) {
  fail(ECTF_STRTAB,
       "%s: the CTF has names in .dynstr, which a separate debug file lacks: open the main file "
       "instead",
       elf.path());
}

} // namespace

const Format* format_in(const ElfFile& elf, int from) {
  for (const Format& format : all_formats())
    if (is_wanted(format, from) && elf.named(format.info.section_name))
      return &format;
  return nullptr;
}

std::unique_ptr<Archive> open_elf(const ElfFile& elf, int from, const ctf_sect_t* given,
                                  const ElfFile* stripped) {
  const Format* format = given ? nullptr : format_in(elf, from);
  if (!given && !format)
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  origin->provenance = provenance_of(elf);
  origin->file_model = origin->provenance.elf_model;
  origin->names_its_symbols = true;
  const ctf_sect_t data = given ? *given : load_data(elf, format->info.section_name, *origin);
  if (const char* name = format ? format->info.outline_section : nullptr)
    origin->outline = bytes_of(load_data(elf, name, *origin));

  const bool lacks_strings = !stripped && elf.is_emptied(".dynstr");
  std::unique_ptr<Archive> archive;
  try {
    archive = open_section(data, SymbolLoader(elf, stripped, *origin), origin);
    if (lacks_strings)
      for (const DictRef& dict : archive->all_members())
        if (!dict->strings().external().exists() && uses_external_strings(*dict))
          fail(ECTF_STRTAB);
  } catch (const Failure& failure) {
    if (lacks_strings && failure.code == ECTF_STRTAB)
      fail_for_lack_of_strings(elf);
    throw;
  }

  if (archive->is_bare() && has_positional_symbols(archive->shared(0))) {
    if (const auto table = SymbolLoader(elf, stripped, *origin).better_table(archive->shared(0))) {
      archive.reset();
      archive = open_section(
          data, [&](Bytes) { return *table; }, origin);
    }
    report_mismatch(archive->shared(0));
  }
  return archive;
}

} // namespace ctf
