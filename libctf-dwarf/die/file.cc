#include "die/file.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

/// `part` is such as "info".
bool is_part(const SectionHeader& section, Naming naming, std::string_view part) {
  constexpr size_t longest = 64;
  std::string_view name(section.name, strnlen(section.name, longest));
  const auto take = [&](std::string_view start) {
    const bool is_there = name.starts_with(start);
    name.remove_prefix(is_there ? start.size() : 0);
    return is_there;
  };
  return section.sh_type != SHT_NOBITS && section.sh_size != 0 &&
         (naming != Naming::early_lto || take(".gnu.debuglto_")) &&
         (take(".debug_") || take(".zdebug_")) && take(part) &&
         name == (naming == Naming::split ? ".dwo" : "");
}

void read_header(Cursor& cursor, Unit& unit) {
  const Section& section = *unit.section;
  Encoding& encoding = unit.encoding;
  const uint64_t version = cursor.number(2);
  if (version < 2 || version > 5)
    section.reject(unit.offset(), "a unit is of a version other than 2 to 5", ECTF_NOTSUP);
  encoding.version = version;
  uint8_t kind = unit.holds_a_type ? DW_UT_type : DW_UT_compile;
  if (version == 5) {
    kind = cursor.byte();
    encoding.address_size = cursor.byte();
  }
  unit.abbreviations_offset = cursor.offset(encoding.offset_size, unit.file->abbreviations);
  if (version < 5)
    encoding.address_size = cursor.byte();
  if (kind < DW_UT_compile || kind > DW_UT_split_type)
    section.reject(unit.offset(), "a unit is of an unknown kind", ECTF_NOTSUP);
  if (encoding.address_size == 0 || encoding.address_size > 8)
    section.reject(unit.offset(), "a unit has an impossible size of addresses");

  unit.holds_a_type = kind == DW_UT_type || kind == DW_UT_split_type;
  if (kind != DW_UT_compile && kind != DW_UT_partial)
    unit.id = cursor.number(8);
  if (unit.holds_a_type)
    unit.type_offset = cursor.number(encoding.offset_size);
  unit.header_size = cursor.at() - unit.bytes.data();
}

} // namespace

File::File(Image& image, Naming naming)
    : image(image), naming(naming),
      symbols(image, image.is_relocatable() ? image.of_type(SHT_SYMTAB) : 0),
      abbreviations(section_named(".debug_abbrev")), strings(section_named(".debug_str")),
      line_strings(section_named(".debug_line_str")),
      str_offsets(section_named(".debug_str_offsets")), addresses(section_named(".debug_addr")),
      ranges(section_named(".debug_ranges")), range_lists(section_named(".debug_rnglists")),
      texts(strings.bytes()), line_texts(line_strings.bytes()) {
  // An object has a section for each of its type units.
  for (uint32_t index = 1; index < image.sections().size(); ++index) {
    const bool is_info = is_part(image.sections()[index], naming, "info");
    if (is_info || is_part(image.sections()[index], naming, "types"))
      read_units(unit_sections_.emplace_back(image, index, symbols), !is_info);
    if (is_info && first_info_ == 0)
      first_info_ = index;
  }
  if (naming == Naming::split)
    read_package_indexes(*this);
  share_abbreviations();
  for (uint32_t number = 0; number < units.size(); ++number)
    if (units[number].holds_a_type)
      signatures_.emplace_back(*units[number].id, number);
  std::ranges::sort(signatures_);
}

bool File::exists_in(const Image& image, Naming naming) {
  return std::ranges::any_of(image.sections(), [&](const SectionHeader& section) {
    return is_part(section, naming, "info");
  });
}

Section File::section_named(const char* name) const {
  for (uint32_t index = 1; index < image.sections().size(); ++index)
    if (is_part(image.sections()[index], naming, name + std::strlen(".debug_")))
      return {image, index, symbols};
  return {image, name};
}

void File::read_units(const Section& section, bool holds_types) {
  for (Cursor cursor(section, 0); cursor.remaining() != 0;) {
    const std::byte* const start = cursor.at();
    uint8_t offset_size = 4;
    uint64_t length = cursor.number(4);
    if (length == UINT32_MAX)
      length = cursor.number(offset_size = 8);
    // Linkers may pad.
    if (length == 0)
      continue;
    if (length > cursor.remaining())
      section.reject_at(start, "a unit overruns the section");
    if (length > limits::unit_bytes)
      section.reject_at(start, "a unit passes the limit of 2 GiB");
    // Every unit costs this much later on, however small it is.
    constexpr uint64_t overhead = 1024;
    image.budget().spend(overhead);
    const std::byte* const body = cursor.skip(length);
    Unit& unit = units.emplace_back();
    unit.file = this;
    unit.section = &section;
    unit.order = section.order();
    unit.is_relocated = section.is_relocated();
    unit.is_read_by_words = endian::native == endian::little && unit.order == endian::little &&
                            cursor.remaining() >= sizeof(uint64_t);
    unit.bytes = {start, cursor.at()};
    unit.encoding.offset_size = offset_size;
    unit.holds_a_type = holds_types;
    Cursor header(section, body, cursor.at());
    read_header(header, unit);
  }
}

void File::share_abbreviations() {
  const auto key_of = [](const Unit* unit) {
    const auto [version, address_size, offset_size] = unit->encoding;
    return std::tuple(unit->abbreviations_offset, version == 2, address_size, offset_size);
  };
  std::vector<Unit*> sorted;
  for (Unit& unit : units)
    sorted.push_back(&unit);
  std::ranges::sort(sorted, {}, key_of);
  for (size_t at = 1; at < sorted.size(); ++at)
    if (key_of(sorted[at - 1]) == key_of(sorted[at])) {
      if (!sorted[at - 1]->shared_abbreviations)
        sorted[at - 1]->shared_abbreviations = &shared_abbreviations_.emplace_back();
      sorted[at]->shared_abbreviations = sorted[at - 1]->shared_abbreviations;
    }
}

const Unit* File::unit_at(uint32_t section_index, uint64_t offset) const {
  const std::pair wanted(section_index != 0 ? section_index : first_info_, offset);
  const auto after = std::ranges::upper_bound(units, wanted, {}, [](const Unit& unit) {
    return std::pair(unit.section->index(), unit.offset());
  });
  const Unit* unit = after == units.begin() ? nullptr : &after[-1];
  return unit && unit->section->index() == wanted.first &&
                 offset - unit->offset() < unit->bytes.size()
             ? unit
             : nullptr;
}

const Unit* File::unit_of_type(uint64_t signature) const {
  const auto found = std::ranges::lower_bound(signatures_, std::pair(signature, uint32_t{0}));
  return found != signatures_.end() && found->first == signature ? &units[found->second] : nullptr;
}

} // namespace ctf::dwarf
