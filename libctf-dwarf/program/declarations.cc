#include "program/declarations.h"

#include "support/flat_table.h"
#include "support/reader.h"

namespace ctf::dwarf {
namespace {

uint32_t linkage_of(const ElfSymbol& symbol) {
  return symbol.section == SHN_UNDEF ? CTF_EXT_LINKAGE_EXTERN
         : symbol.is_local()         ? CTF_EXT_LINKAGE_STATIC
                                     : CTF_EXT_LINKAGE_GLOBAL;
}

} // namespace

void Declarations::add(const Symbols& symbols, Image& code, std::span<const UnitOutput> units,
                       uint32_t first_unit, bool stands_alone) {
  has_members_ = !stands_alone;
  section_numbers_.resize(symbols.image().sections().size());
  for (const SymbolMatch& match : match_symbols(symbols, code, units)) {
    const Candidate& candidate = *match.candidate;
    ctf_ext_declaration_t& declaration = all_.emplace_back();
    declaration.name = candidate.name;
    declaration.unit = first_unit + match.unit;
    declaration.type = candidate.type;
    declaration.linkage = candidate.is_external ? CTF_EXT_LINKAGE_GLOBAL : CTF_EXT_LINKAGE_STATIC;
    declaration.symbol = stands_alone ? match.symbol : 0;
    if (!match.is_alias) {
      declaration.tags = units[match.unit].tags.data() + candidate.first_tag;
      declaration.tag_count = candidate.tag_count;
    }
    if (match.symbol != 0) {
      const ElfSymbol symbol = symbols.table()[match.symbol];
      // A program's copy of a library's variable has that one's version.
      const bool is_declared = candidate.standing == Candidate::Standing::declared;
      const std::string_view name = is_declared ? unversioned(symbol.name) : plain_name(symbol);
      declaration.name = symbol.name[name.size()] ? texts_.keep(name) : symbol.name;
      // A linker makes a hidden global local, but the source still says what it is.
      if (!symbol.is_local() || !candidate.is_external || match.is_alias)
        declaration.linkage = linkage_of(symbol);
      // Other names for a variable, or for a part of one, would overlap its entry.
      if (!candidate.is_function && stands_alone && !match.is_alias && !is_declared)
        place_in_section(symbols, symbol, declaration);
    }
    if (!candidate.is_function && !candidate.is_in_function)
      declaration.variable = match.is_alias ? declaration.name : candidate.source_name;
  }
}

void Declarations::place_in_section(const Symbols& symbols, const ElfSymbol& symbol,
                                    ctf_ext_declaration_t& variable) {
  const Image& image = symbols.image();
  const uint32_t index = symbols.section_of(variable.symbol, symbol);
  const SectionHeader& section = image.sections()[index];
  uint64_t offset = symbol.value;
  if (!image.is_relocatable())
    offset += (symbol.type == STT_TLS ? symbols.thread_storage_address() : 0) - section.sh_addr;
  // An entry has 32 bits for each number, and a kernel takes none of no size.
  if (index == 0 || symbol.size == 0 || section.sh_size > UINT32_MAX ||
      !fits(offset, symbol.size, section.sh_size))
    return;
  if (section_numbers_[index] == 0) {
    image.budget().spend(std::strlen(section.name));
    sections_.push_back({section.name, section.sh_size});
    section_numbers_[index] = sections_.size();
  }
  variable.section = section_numbers_[index];
  variable.offset = offset;
  variable.size = symbol.size;
}

/// Linkers merge equal constants, and a kernel takes no entries that overlap.
void Declarations::keep_entries_apart() {
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> entries;
  for (uint32_t at = 0; at < all_.size(); ++at)
    if (all_[at].section != 0)
      entries.emplace_back(all_[at].section, all_[at].offset, at);
  std::ranges::sort(entries);
  const ctf_ext_declaration_t* last = nullptr;
  for (const auto& [section, offset, at] : entries)
    if (last && last->section == section && last->symbol != all_[at].symbol &&
        offset - last->offset < last->size)
      all_[at].section = 0;
    else
      last = &all_[at];
}

void Declarations::finish() {
  keep_entries_apart();
  if (has_members_) {
    NameMapTo<bool> is_defined;
    for (const ctf_ext_declaration_t& each : all_)
      if (each.linkage == CTF_EXT_LINKAGE_GLOBAL)
        is_defined[each.name] = true;
    std::erase_if(all_, [&](const ctf_ext_declaration_t& each) {
      return each.linkage == CTF_EXT_LINKAGE_EXTERN && is_defined.find(each.name);
    });
  }
  // Readers take the first of a name.
  std::vector<ctf_ext_declaration_t> ordered;
  ordered.reserve(all_.size());
  for (const uint32_t linkage :
       {CTF_EXT_LINKAGE_GLOBAL, CTF_EXT_LINKAGE_STATIC, CTF_EXT_LINKAGE_EXTERN})
    std::ranges::copy_if(all_, std::back_inserter(ordered), [&](const ctf_ext_declaration_t& each) {
      return each.linkage == linkage;
    });
  all_ = std::move(ordered);
}

} // namespace ctf::dwarf
