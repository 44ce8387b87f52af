#include "container/elf_ctf.h"

#include "container/provenance.h"
#include "container/section.h"
#include "formats/table.h"

namespace ctf {
namespace {

/// Chooses and loads the symbol table that a dict was made for.
class SymbolLoader {
public:
  SymbolLoader(const ElfFile& elf, const ElfFile* stripped, Origin& origin)
      : elf_(elf), stripped_(stripped), origin_(origin) {}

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

/// That of the first format for which the file has a section, or null.
const char* type_section_name(const ElfFile& elf) {
  for (const Format& format : all_formats())
    if (elf.named(format.info.section_name))
      return format.info.section_name;
  return nullptr;
}

bool uses_external_strings(const Dict& dict) {
  bool found = false;
  for_each_string_ref(dict, [&](StringRef ref) { found |= Strings::is_external(ref); });
  return found;
}

[[noreturn]] void fail_for_lack_of_strings(const ElfFile& elf) {
  fail(ECTF_STRTAB,
       "%s: the CTF has names in .dynstr, which a separate debug file lacks: open the main file "
       "instead",
       elf.path());
}

} // namespace

std::unique_ptr<Archive> open_elf(const ElfFile& elf, const ctf_sect_t* given,
                                  const ElfFile* stripped) {
  const char* name = type_section_name(elf);
  if (!given && !name)
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  origin->provenance = provenance_of(elf);
  origin->file_model = origin->provenance.elf_model;
  origin->names_its_symbols = true;
  const ctf_sect_t data = given ? *given : load_data(elf, name, *origin);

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

  // The symbols' byte order is certain here, so a mismatch can be reported at once.
  if (archive->is_bare() && archive->shared(0).traits().symbols.has_entry_for_each)
    std::ignore = archive->shared(0).objects().size() + archive->shared(0).functions().size();
  return archive;
}

} // namespace ctf
