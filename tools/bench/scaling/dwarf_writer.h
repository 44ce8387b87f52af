// ELF files with DWARF 5 and symbols, made without a compiler.
#pragma once

#include "files.h"

#include <dwarf.h>
#include <map>

namespace scaling {

/// The offset of a DIE in .debug_info.
using Die = uint32_t;

/// Its form decides which fields count.
struct Attribute {
  int name;
  int form;
  uint64_t value = 0;
  std::string text = {};
};
using Attributes = std::vector<Attribute>;

/// Where a function or variable lies.
struct Place {
  uint32_t section;
  uint32_t offset;
  uint32_t size;
};

class DwarfWriter {
public:
  enum class File { executable, object };
  enum class Abbreviations { for_each_unit, shared };
  static constexpr uint32_t text_section = 1;
  static constexpr uint32_t data_section = 2;

  explicit DwarfWriter(File file = File::executable,
                       Abbreviations abbreviations = Abbreviations::for_each_unit);

  /// These return the unit's own DIE. close() ends the unit.
  Die open_unit(const char* name);
  Die open_partial_unit();
  Die open_type_unit(uint64_t signature);
  void set_type_of_unit(Die type);

  Die add(int tag, const Attributes& attributes);
  /// The DIEs until close() are its children.
  Die open(int tag, const Attributes& attributes);
  void close();
  /// A reference within the unit if it can be, and otherwise across units.
  Attribute reference(Die target, int name = DW_AT_type) const;

  uint32_t add_data_section(const char* name);
  Place allocate(uint32_t section, uint32_t size);
  /// DW_AT_low_pc for a place in the text section, and otherwise DW_AT_location.
  static Attribute address_of(Place place);
  void add_symbol(const char* name, int binding, Place place);

  Bytes finish();

private:
  struct Section {
    std::string name;
    uint32_t size = 0;
  };
  struct Symbol {
    std::string name;
    Elf64_Sym entry;
  };
  /// A word of .debug_info that is an offset in a section.
  struct Relocation {
    size_t at;
    size_t size;
    uint32_t section;
    uint64_t offset;
  };

  void start_unit(int unit_type);
  void end_abbreviations();
  Die add_die(int tag, bool has_children, const Attributes& attributes);
  void add_value(const Attribute& attribute);
  template <class Word> void add_offset(uint32_t section, uint64_t offset);
  uint64_t address_of_section(uint32_t section) const;
  Symbols symbol_table() const;
  Bytes relocation_table() const;

  File file_;
  Abbreviations sharing_;
  Bytes info_;
  Bytes abbreviations_;
  Bytes strings_;
  std::map<Bytes, uint32_t> codes_;
  std::map<std::string, uint32_t> string_offsets_;
  size_t table_start_ = 0;
  size_t unit_start_ = 0;
  int depth_ = 0;
  /// By index, up to the last data section.
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
  std::vector<Relocation> relocations_;
};

} // namespace scaling
