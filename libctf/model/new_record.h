// Writing records.
#pragma once

#include "model/record.h"

namespace ctf {

/// What a record starts with. For kinds without a size, `size` holds the reference or the tag.
struct RecordHead {
  StringRef name;
  Kind kind;
  bool is_root;
  uint32_t vlen;
  uint64_t size;

  static RecordHead of(Record record) {
    return {record.name(), record.kind(), record.is_root(), record.vlen(), record.size()};
  }
  size_t length() const { return size > CTF_MAX_SIZE ? Record::long_head : Record::short_head; }

  /// The length of a whole struct or union with this head.
  size_t container_length() const { return length() + vlen * Record::member_size(size); }

  uint32_t info_word() const {
    assert(vlen <= CTF_MAX_VLEN);
    return static_cast<uint32_t>(kind) << 26 | uint32_t{is_root} << 25 | vlen;
  }

  /// Writes length() bytes.
  void write(std::byte* to) const {
    const bool is_long = size > CTF_MAX_SIZE;
    store(to + Record::name_field, name);
    store(to + Record::info_field, info_word());
    store(to + Record::size_field, is_long ? CTF_LSIZE_SENT : static_cast<uint32_t>(size));
    if (is_long) {
      store(to + 12, static_cast<uint32_t>(size >> 32));
      store(to + 16, static_cast<uint32_t>(size));
    }
  }
};

/// Writes Record::member_size(struct_size) bytes.
inline void write_member(std::byte* to, const Member& member, uint64_t struct_size) {
  const auto low = static_cast<uint32_t>(member.bit_offset);
  const auto high = static_cast<uint32_t>(member.bit_offset >> 32);
  const bool is_long = struct_size >= CTF_LSTRUCT_THRESH;
  // Field by field: a whole struct would be built on the stack, and stall as it is read back.
  store(to + offsetof(ctf_member_t, ctm_name), member.name);
  store(to + offsetof(ctf_member_t, ctm_offset), is_long ? high : low);
  store(to + offsetof(ctf_member_t, ctm_type), member.type);
  if (is_long)
    store(to + offsetof(ctf_lmember_t, ctlm_offsetlo), low);
}

/// Writes a struct or union under a new head, in whichever form its size calls for.
inline void write_container(std::byte* to, const RecordHead& head, Record members) {
  head.write(to);
  for (uint32_t at = 0; at < head.vlen; ++at)
    write_member(to + head.length() + at * Record::member_size(head.size), members.member(at),
                 head.size);
}

/// The size that GNU gives an integer, float or slice of that width.
constexpr uint32_t size_for_bits(uint32_t bits) {
  return bits == 0 ? 0 : std::bit_ceil((bits + 7) / 8);
}

/// GNU recomputes the size of a record that it copies, unless that has members.
inline uint64_t gnu_size_field(Record record) {
  if (is_number(record.kind()))
    return size_for_bits(record.encoding().cte_bits);
  if (record.kind() == Kind::slice)
    return size_for_bits(record.slice().bits);
  if (record.kind() == Kind::enumeration)
    return 4;
  return row_of(record.kind()).layout.head == HeadWord::unused ? 0 : record.size();
}

} // namespace ctf
