#include "dwarf_writer.h"

#include "elf_writer.h"

#include <array>
#include <cstring>

namespace scaling {
namespace {

constexpr uint32_t info_section = 3;
constexpr uint32_t abbreviation_section = 4;
constexpr uint32_t string_section = 5;

void append_uleb(Bytes& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
}

void overwrite(Bytes& bytes, size_t at, uint32_t word) {
  std::memcpy(&bytes[at], &word, sizeof word);
}

bool is_loaded(uint32_t section) { return section < info_section || section > string_section; }

} // namespace

DwarfWriter::DwarfWriter(File file, Abbreviations abbreviations)
    : file_(file), sharing_(abbreviations), strings_(1, '\0'),
      sections_{{""}, {".text"}, {".data"}, {".debug_info"}, {".debug_abbrev"}, {".debug_str"}} {}

void DwarfWriter::start_unit(int unit_type) {
  must(depth_ == 0);
  unit_start_ = info_.size();
  append<uint32_t>(info_, 0);
  append<uint16_t>(info_, 5);
  append<uint8_t>(info_, unit_type);
  append<uint8_t>(info_, sizeof(uint64_t));
  add_offset<uint32_t>(abbreviation_section, table_start_);
}

Die DwarfWriter::open_unit(const char* name) {
  start_unit(DW_UT_compile);
  symbols_.push_back({name, {0, ELF64_ST_INFO(STB_LOCAL, STT_FILE), 0, SHN_ABS, 0, 0}});
  return open(DW_TAG_compile_unit, {{DW_AT_language, DW_FORM_udata, DW_LANG_C11},
                                    {DW_AT_name, DW_FORM_strp, 0, name},
                                    {DW_AT_comp_dir, DW_FORM_strp, 0, "/src"}});
}

Die DwarfWriter::open_partial_unit() {
  start_unit(DW_UT_partial);
  return open(DW_TAG_partial_unit, {});
}

Die DwarfWriter::open_type_unit(uint64_t signature) {
  start_unit(DW_UT_type);
  append(info_, signature);
  append<uint32_t>(info_, 0);
  return open(DW_TAG_type_unit, {{DW_AT_language, DW_FORM_udata, DW_LANG_C11}});
}

void DwarfWriter::set_type_of_unit(Die type) {
  constexpr size_t type_offset_at = 20;
  overwrite(info_, unit_start_ + type_offset_at, type - unit_start_);
}

Die DwarfWriter::add(int tag, const Attributes& attributes) {
  return add_die(tag, false, attributes);
}

Die DwarfWriter::open(int tag, const Attributes& attributes) {
  ++depth_;
  return add_die(tag, true, attributes);
}

void DwarfWriter::close() {
  info_.push_back('\0');
  if (--depth_ > 0)
    return;
  overwrite(info_, unit_start_, info_.size() - unit_start_ - sizeof(uint32_t));
  if (sharing_ == Abbreviations::for_each_unit)
    end_abbreviations();
}

void DwarfWriter::end_abbreviations() {
  abbreviations_.push_back('\0');
  table_start_ = abbreviations_.size();
  codes_.clear();
}

Die DwarfWriter::add_die(int tag, bool has_children, const Attributes& attributes) {
  Bytes abbreviation;
  append_uleb(abbreviation, tag);
  append<uint8_t>(abbreviation, has_children);
  for (const Attribute& attribute : attributes) {
    append_uleb(abbreviation, attribute.name);
    append_uleb(abbreviation, attribute.form);
    if (attribute.form == DW_FORM_implicit_const) {
      // A last byte of zero makes the signed number positive.
      append_uleb(abbreviation, attribute.value);
      abbreviation.back() |= '\x80';
      abbreviation.push_back('\0');
    }
  }
  const auto [code, is_new] = codes_.try_emplace(abbreviation, codes_.size() + 1);
  if (is_new) {
    append_uleb(abbreviations_, code->second);
    abbreviations_.append(abbreviation).append(2, '\0');
  }
  const Die die = info_.size();
  append_uleb(info_, code->second);
  for (const Attribute& attribute : attributes)
    add_value(attribute);
  return die;
}

void DwarfWriter::add_value(const Attribute& attribute) {
  const uint64_t value = attribute.value;
  switch (attribute.form) {
  case DW_FORM_flag_present:
  case DW_FORM_implicit_const:
    return;
  case DW_FORM_udata:
    return append_uleb(info_, value);
  case DW_FORM_ref4:
    return append<uint32_t>(info_, value);
  case DW_FORM_ref_sig8:
    return append(info_, value);
  case DW_FORM_ref_addr:
    return add_offset<uint32_t>(info_section, value);
  case DW_FORM_strp: {
    const auto [offset, is_new] = string_offsets_.try_emplace(attribute.text, strings_.size());
    if (is_new)
      strings_.append(attribute.text).push_back('\0');
    return add_offset<uint32_t>(string_section, offset->second);
  }
  case DW_FORM_exprloc:
    append_uleb(info_, 1 + sizeof(uint64_t));
    append<uint8_t>(info_, DW_OP_addr);
    [[fallthrough]];
  case DW_FORM_addr:
    return add_offset<uint64_t>(value >> 32, value & UINT32_MAX);
  default:
    must(false);
  }
}

template <class Word> void DwarfWriter::add_offset(uint32_t section, uint64_t offset) {
  if (file_ == File::executable)
    return append<Word>(info_, address_of_section(section) + offset);
  relocations_.push_back({info_.size(), sizeof(Word), section, offset});
  append<Word>(info_, 0);
}

Attribute DwarfWriter::reference(Die target, int name) const {
  if (target < unit_start_)
    return {name, DW_FORM_ref_addr, target};
  return {name, DW_FORM_ref4, target - unit_start_};
}

uint32_t DwarfWriter::add_data_section(const char* name) {
  sections_.push_back({name});
  return sections_.size() - 1;
}

Place DwarfWriter::allocate(uint32_t section, uint32_t size) {
  const Place place{section, sections_[section].size, size};
  sections_[section].size += (size + 7) & ~7U;
  return place;
}

Attribute DwarfWriter::address_of(Place place) {
  const uint64_t section_and_offset = uint64_t{place.section} << 32 | place.offset;
  if (place.section == text_section)
    return {DW_AT_low_pc, DW_FORM_addr, section_and_offset};
  return {DW_AT_location, DW_FORM_exprloc, section_and_offset};
}

uint64_t DwarfWriter::address_of_section(uint32_t section) const {
  return file_ == File::executable && is_loaded(section) ? uint64_t{section} << 32 : 0;
}

void DwarfWriter::add_symbol(const char* name, int binding, Place place) {
  Elf64_Sym symbol{};
  symbol.st_info = ELF64_ST_INFO(binding, place.section == text_section ? STT_FUNC : STT_OBJECT);
  symbol.st_shndx = place.section;
  symbol.st_value = address_of_section(place.section) + place.offset;
  symbol.st_size = place.size;
  symbols_.push_back({name, symbol});
}

/// In an object, symbol K is that of section K.
Symbols DwarfWriter::symbol_table() const {
  Symbols table;
  for (size_t index = 1; file_ == File::object && index < sections_.size(); ++index)
    table.add("", {0, ELF64_ST_INFO(STB_LOCAL, STT_SECTION), 0, Elf64_Section(index), 0, 0});
  for (const int binding : {STB_LOCAL, STB_GLOBAL})
    for (const auto& [name, entry] : symbols_)
      if (ELF64_ST_BIND(entry.st_info) == binding)
        table.add(name.c_str(), entry);
  return table;
}

Bytes DwarfWriter::relocation_table() const {
  Bytes table;
  for (const auto& [at, size, section, offset] : relocations_) {
    const int type = size == sizeof(uint64_t) ? R_X86_64_64 : R_X86_64_32;
    append(table, Elf64_Rela{at, ELF64_R_INFO(section, type), Elf64_Sxword(offset)});
  }
  return table;
}

Bytes DwarfWriter::finish() {
  must(depth_ == 0);
  if (sharing_ == Abbreviations::shared)
    end_abbreviations();
  const std::array contents{&info_, &abbreviations_, &strings_};
  ElfWriter elf;
  for (uint32_t index = 1; index < sections_.size(); ++index) {
    const char* name = sections_[index].name.c_str();
    if (!is_loaded(index)) {
      elf.add(name, SHT_PROGBITS, *contents.at(index - info_section));
      continue;
    }
    Elf64_Shdr& section = elf.add(name, SHT_NOBITS, "");
    section.sh_flags = SHF_ALLOC | (index == text_section ? SHF_EXECINSTR : SHF_WRITE);
    section.sh_addr = address_of_section(index);
    section.sh_size = sections_[index].size;
  }
  elf.add_symbols(symbol_table());
  if (file_ == File::executable)
    return elf.finish(ET_EXEC);
  Elf64_Shdr& section = elf.add(".rela.debug_info", SHT_RELA, relocation_table());
  section.sh_flags = SHF_INFO_LINK;
  section.sh_link = elf.last_index() - 1;
  section.sh_info = info_section;
  section.sh_entsize = sizeof(Elf64_Rela);
  return elf.finish(ET_REL);
}

} // namespace scaling
