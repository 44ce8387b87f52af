// The scheme that GNU's CTF and Sun's share: a header, then sections at the offsets that it gives.
// A dialect is one version of one family, and differs from the others in the ways listed here.
#pragma once

#include "model/ids.h"
#include "model/kinds.h"

namespace ctf {

/// The sections of a dict's body, in file order.
enum Section : unsigned {
  label_section,
  object_section,
  function_section,
  object_index_section,
  function_index_section,
  variable_section,
  type_section,
  string_section,
  section_count
};

/// Which of the optional fields a header has.
struct HeaderFormat {
  bool has_cu_name;
  bool has_indexes;
  bool has_variables;
  /// The bits that must be clear in the offsets of the symbol sections.
  uint8_t symbol_offset_mask;

  constexpr bool has(unsigned section) const {
    if (section == object_index_section || section == function_index_section)
      return has_indexes;
    return section != variable_section || has_variables;
  }
  constexpr size_t size() const {
    return 36 + (has_cu_name ? 4 : 0) + (has_indexes ? 8 : 0) + (has_variables ? 4 : 0);
  }
};

struct RecordFormat {
  /// IDs, the info word and the size field have 16 bits rather than 32.
  bool narrow;
  /// A member gives its type before its offset.
  bool member_type_first;
  /// A function's argument list is padded to an even count.
  bool pads_arguments;
  Kind last_kind;

  constexpr unsigned kind_shift() const { return narrow ? 11 : 26; }
  constexpr uint32_t root_bit() const { return narrow ? 1U << 10 : 1U << 25; }
  constexpr uint32_t max_vlen() const { return narrow ? 0x3ff : 0xffffff; }
  constexpr uint32_t info_word(Kind kind, bool is_root, uint32_t vlen) const {
    return static_cast<uint32_t>(kind) << kind_shift() | (is_root ? root_bit() : 0) |
           (vlen & max_vlen());
  }
  /// In the size field: the size follows in two more words.
  constexpr uint32_t long_size_mark() const { return narrow ? 0xffff : 0xffffffff; }
  /// Structs of this many bytes and more have 64-bit member offsets.
  constexpr uint64_t long_member_size() const { return narrow ? 8192 : 1U << 29; }

  /// Whether records in the host's byte order are the model's own.
  constexpr bool matches_model() const { return !narrow && !member_type_first && pads_arguments; }
};

struct Dialect {
  uint16_t magic;
  uint8_t version;
  uint8_t known_flags;
  IdSpace ids;
  HeaderFormat header;
  RecordFormat records;
};

inline constexpr IdSpace narrow_ids = IdSpace::of_bits(16);

} // namespace ctf
