#include "die/addresses.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

/// A list gives its base before its first range. Some give it twice.
constexpr unsigned most_leading_entries = 4;

Place past(Place base, uint64_t offset) { return {base.space, base.offset + offset}; }

std::optional<Place> first_in_range_list(const Die& function) {
  const Unit& unit = function.unit();
  const Root& root = function.ref().scan->root();
  const Section& lists = unit.file->range_lists;
  const Value value = function[Attribute::ranges];
  const unsigned width = unit.encoding.offset_size;
  Cursor cursor(lists,
                value.meaning == Meaning::list_index
                    ? root.rnglists_base +
                          table_entry(lists, root.rnglists_base, value.number, width).number(width)
                    : unit.rnglists_start + function.offset(Attribute::ranges, lists).value_or(0));
  Place base = root.base_address;
  for (unsigned entry = 0; entry < most_leading_entries; ++entry)
    switch (cursor.byte()) {
    case DW_RLE_base_addressx:
      base = function.indexed_address(cursor.uleb());
      break;
    case DW_RLE_base_address:
      base = cursor.place(unit.encoding.address_size);
      break;
    case DW_RLE_startx_endx:
    case DW_RLE_startx_length:
      return function.indexed_address(cursor.uleb());
    case DW_RLE_start_end:
    case DW_RLE_start_length:
      return cursor.place(unit.encoding.address_size);
    case DW_RLE_offset_pair:
      return past(base, cursor.uleb());
    default:
      return std::nullopt;
    }
  return std::nullopt;
}

/// Before DWARF 5.
std::optional<Place> first_in_ranges(const Die& function) {
  const Unit& unit = function.unit();
  const Section& ranges = function.main_file().ranges;
  const unsigned width = unit.encoding.address_size;
  Cursor cursor(ranges, function.offset(Attribute::ranges, ranges).value_or(0) +
                            (unit.skeleton ? unit.skeleton->ranges_base : 0));
  Place base = function.ref().scan->root().base_address;
  for (unsigned entry = 0; entry < most_leading_entries; ++entry) {
    const Place start = cursor.place(width);
    const Place end = cursor.place(width);
    if (start.offset == UINT64_MAX >> (64 - 8 * width))
      base = end;
    else if (start == end)
      // A linker leaves such a range for code that it has removed.
      return Place{};
    else
      return start.space != Place::memory ? start : past(base, start.offset);
  }
  return std::nullopt;
}

} // namespace

std::optional<Place> entry_of(const Die& function) {
  if (!function.has(Attribute::ranges) || function.main_file().naming == Naming::split)
    return function.address(Attribute::low_pc);
  return function.unit().encoding.version == 5 ? first_in_range_list(function)
                                               : first_in_ranges(function);
}

std::optional<Place> storage_of(const Die& variable) {
  if (!variable.has(Attribute::location) || variable.main_file().naming == Naming::split)
    return std::nullopt;
  const Value location = variable[Attribute::location];
  if (location.meaning != Meaning::block || location.number == 0)
    return std::nullopt;
  Cursor cursor = variable.cursor_in(location);
  Place place;
  const uint8_t operation = cursor.byte();
  const bool is_address =
      operation == DW_OP_addr || operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index;
  if (operation == DW_OP_addr)
    place = cursor.place(variable.unit().encoding.address_size);
  else if (operation == DW_OP_const4u || operation == DW_OP_const8u)
    place = cursor.place(operation == DW_OP_const4u ? 4 : 8);
  else if (is_address || operation == DW_OP_constx || operation == DW_OP_GNU_const_index)
    place = variable.indexed_address(cursor.uleb());
  else
    return std::nullopt;
  if (cursor.remaining() == 0)
    return is_address ? std::optional(place) : std::nullopt;

  const uint8_t next = cursor.byte();
  if (next == DW_OP_form_tls_address || next == DW_OP_GNU_push_tls_address)
    place.space = place.space == Place::memory ? Place::thread_storage : place.space;
  else if (next == DW_OP_plus_uconst && is_address)
    place = past(place, cursor.uleb());
  else
    return std::nullopt;
  return cursor.remaining() == 0 ? std::optional(place) : std::nullopt;
}

} // namespace ctf::dwarf
