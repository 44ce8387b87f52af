// The header and the sections of a file. An opened dict keeps them, to decode its details, to be
// read against a base, and to be written back.
#pragma once

#include "formats/btf/entry.h"
#include "formats/btf/remark.h"
#include "model/dict.h"

namespace ctf::btf {

inline constexpr uint16_t magic = 0xeb9f;
inline constexpr uint8_t version = 1;
inline constexpr uint32_t short_header = 24;
/// It adds the place of the layout section.
inline constexpr uint32_t long_header = 32;
/// For each kind: a byte for its Extent::fixed, one for its item, and 16 bits of flags.
inline constexpr size_t layout_row = 4;

/// What decoding learns of a file's producer.
struct Habits {
  /// It sets the flag of signed enums.
  bool gives_signs = false;
  bool has_type_tags = false;
  /// What a copy of the file has to say, to be read in the same way.
  Remark remark{};
};

struct File final : Attachment {
  endian order = endian::native;
  uint32_t header_length = 0;
  /// Of the header and all the sections.
  size_t length = 0;
  /// In the host's byte order.
  Bytes types;
  Bytes layout;
  Bytes strings;
  /// In split BTF, a copy of the strings after a NUL, since the model's offset 0 is the empty name.
  Bytes shifted_strings;
  Remark remark;
  /// A base's, for its children and its copies.
  Habits habits;

  bool is_split() const { return strings.empty() || strings[0] != std::byte{}; }
  /// Enters what the layout section says of kinds that are unknown or stepped over.
  void teach(Extents& extents) const;
};

std::optional<endian> order_of(Bytes start);
/// Looks at the header alone, which may be damaged.
bool looks_split(Bytes bytes);

/// Checks the header. Whatever has to be converted is held by the parts.
File read_file(Bytes bytes, DictParts& parts);

/// Null unless the dict was opened from BTF.
const File* file_of(const Dict& dict);

/// Calls `visit(entry, index)` for the entries of a file whose extents have been checked.
template <class Visit> void for_each_entry(Bytes types, const Extents& extents, Visit visit) {
  for (TypeIndex index; !types.empty(); ++index.value) {
    const Entry entry(types.data());
    visit(entry, index);
    types = types.subspan(extents[static_cast<size_t>(entry.code())].length_of(entry));
  }
}

} // namespace ctf::btf
