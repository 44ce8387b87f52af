// Entries become records in one pass, which is nearly all that opening costs. It leaves IDs and
// names as they are stored, and notes the few places that have to be put right afterwards.
#pragma once

#include "formats/btf/references.h"
#include "model/new_record.h"

namespace ctf::btf {

struct BitField {
  std::byte* type_field;
  uint32_t type;
  uint32_t width;
};

struct PassNotes {
  uint32_t highest_name = 0;
  uint32_t highest_id = 0;
  /// Some enum has its flag, or 64 bits.
  bool has_signs = false;
  /// The values of the 32-bit enums without the flag, or-ed together.
  uint32_t unflagged_bits = 0;
  /// By index: whether a member, an element or a variable has the type. The last is for any other.
  std::vector<uint8_t> is_held;
  /// Where the heads of records have ID 0, as offsets in their bytes.
  Table<uint32_t> void_fields;
  std::vector<BitField> bit_fields;
  /// Typedefs, qualifiers and type tags.
  std::vector<TypeIndex> aliases;
  std::vector<TypeIndex> numbers;
  std::vector<TypeIndex> arrays;
  std::vector<TypeIndex> empty_enums;
  /// For the few records that are longer than their entries, or have none.
  Arena apart;

  /// Returns such a record, whose payload is still to be written.
  std::byte* make(const RecordHead& head, size_t payload) {
    std::byte* start = apart.allocate(head.length() + payload, 4);
    head.write(start);
    return start;
  }
};

/// Fills in the records and their flags, and the references' own types and tags.
PassNotes put_records(Bytes types, const Extents& extents, References& references,
                      DictParts& parts);

} // namespace ctf::btf
