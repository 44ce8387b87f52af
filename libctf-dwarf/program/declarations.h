// The functions, variables and data sections of a program, as libctf takes them.
#pragma once

#include "program/match.h"
#include "support/arena.h"

namespace ctf::dwarf {

class Declarations {
public:
  /// For the units of one ELF file, the first of which has that position among all. Only a file
  /// that stands alone gives the result its symbol table and sections.
  void add(const Symbols& symbols, Image& code, std::span<const UnitOutput> units,
           uint32_t first_unit, bool stands_alone);
  /// Orders them, and drops what one member of a library declares and another defines.
  void finish();

  std::span<const ctf_ext_declaration_t> all() const { return all_; }
  std::span<const ctf_ext_data_section_t> sections() const { return sections_; }

private:
  void place_in_section(const Symbols& symbols, const ElfSymbol& symbol,
                        ctf_ext_declaration_t& variable);
  void keep_entries_apart();

  std::vector<ctf_ext_declaration_t> all_;
  std::vector<ctf_ext_data_section_t> sections_;
  /// By the index of the ELF section, one more than a position in sections_.
  std::vector<uint32_t> section_numbers_;
  bool has_members_ = false;
  Arena texts_;
};

} // namespace ctf::dwarf
