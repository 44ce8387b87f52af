// A package joins the sections of many .dwo files. Its two indexes each have four counts, a hash
// table of IDs and one of row numbers, and then a table with a column for each section, and a row
// of offsets for each unit.
#include "die/file.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

/// Before version 5, types had a section of their own.
constexpr uint32_t types_column = 2;

void read_index(File& file, const Section& index, bool holds_types) {
  Cursor cursor(index, 0);
  const bool is_version_5 = Cursor(cursor).number(2) == 5;
  if (cursor.number(4) != 2 && !is_version_5)
    index.reject(0, "the index is of a version other than 2 and 5", ECTF_NOTSUP);
  const uint64_t columns = cursor.number(4);
  const uint64_t rows = cursor.number(4);
  const uint64_t slots = cursor.number(4);
  if (constexpr uint64_t most_columns = 16; columns > most_columns)
    index.reject(0, "the index has too many columns");
  const std::byte* const ids = cursor.skip(8 * slots);
  const std::byte* const row_numbers = cursor.skip(4 * slots);
  const std::byte* const cells = cursor.skip(4 * columns * (rows + 1));
  const auto word = [&](const std::byte* table, uint64_t at) {
    return load_number(table + 4 * at, 4, index.order());
  };

  const auto first = std::ranges::find_if(file.units, [&](const Unit& unit) {
    return is_version_5 || unit.holds_a_type == holds_types;
  });
  for (uint64_t slot = 0; slot < slots; ++slot) {
    const uint64_t row = word(row_numbers, slot);
    if (row == 0)
      continue;
    if (row > rows)
      index.reject(0, "the index cites a row that it lacks");
    const auto cell = [&](uint32_t section) -> uint64_t {
      for (uint64_t column = 0; column < columns; ++column)
        if (word(cells, column) == section)
          return word(cells, row * columns + column);
      return 0;
    };
    const uint64_t offset = cell(holds_types && !is_version_5 ? types_column : +DW_SECT_INFO);
    auto* unit = const_cast<Unit*>(
        first == file.units.end() ? nullptr : file.unit_at(first->section->index(), offset));
    if (!unit || unit->offset() != offset)
      index.reject(0, "the index cites a unit that the package lacks");
    unit->id = load_number(ids + 8 * slot, 8, index.order());
    unit->abbreviations_offset += cell(DW_SECT_ABBREV);
    unit->str_offsets_start = cell(DW_SECT_STR_OFFSETS);
    unit->rnglists_start = is_version_5 ? cell(DW_SECT_RNGLISTS) : 0;
  }
}

} // namespace

void read_package_indexes(File& file) {
  for (const bool holds_types : {false, true})
    if (const uint32_t index =
            file.image.named(holds_types ? ".debug_tu_index" : ".debug_cu_index");
        !file.image.bytes_of(index).empty())
      read_index(file, Section(file.image, index, file.symbols), holds_types);
}

} // namespace ctf::dwarf
