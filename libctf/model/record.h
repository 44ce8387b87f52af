// The one form in which a type is held, whether it was opened or added: a GNU v3 record in the
// host's byte order, at any alignment. Native files are therefore used in place.
#pragma once

#include "support/bytes.h"

#include <ctf-api.h>

#include <array>

namespace ctf {

using TypeId = uint32_t;
/// An offset into the dict's strings or, with the top bit set, into the ELF file's.
using StringRef = uint32_t;

enum class Kind : uint8_t {
  unknown = CTF_K_UNKNOWN,
  integer = CTF_K_INTEGER,
  floating = CTF_K_FLOAT,
  pointer = CTF_K_POINTER,
  array = CTF_K_ARRAY,
  function = CTF_K_FUNCTION,
  structure = CTF_K_STRUCT,
  union_ = CTF_K_UNION,
  enumeration = CTF_K_ENUM,
  forward = CTF_K_FORWARD,
  typedef_ = CTF_K_TYPEDEF,
  volatile_ = CTF_K_VOLATILE,
  const_ = CTF_K_CONST,
  restrict_ = CTF_K_RESTRICT,
  slice = CTF_K_SLICE,
};

constexpr bool is_number(Kind kind) { return kind == Kind::integer || kind == Kind::floating; }
constexpr bool has_members(Kind kind) { return kind == Kind::structure || kind == Kind::union_; }
constexpr bool is_tagged(Kind kind) { return has_members(kind) || kind == Kind::enumeration; }
constexpr bool is_qualifier(Kind kind) {
  return kind >= Kind::volatile_ && kind <= Kind::restrict_;
}
/// A typedef or a qualifier: what resolving a type strips.
constexpr bool is_alias(Kind kind) { return kind == Kind::typedef_ || is_qualifier(kind); }

/// C keeps the three kinds of tag apart from each other here, and from all other names.
enum class Namespace : uint8_t { structs, unions, enums, ordinary, none };
inline constexpr size_t namespace_count = 4;

constexpr Namespace namespace_of(Kind kind) {
  if (is_tagged(kind))
    return static_cast<Namespace>(static_cast<int>(kind) - CTF_K_STRUCT);
  if (is_number(kind) || kind == Kind::typedef_ || kind == Kind::function || kind == Kind::unknown)
    return Namespace::ordinary;
  return Namespace::none;
}

struct Member {
  StringRef name;
  TypeId type;
  uint64_t bit_offset;
};

using Enumerator = ctf_enum_t;
using Array = ctf_array_t;
using Slice = ctf_slice_t;

/// Where a record holds type IDs, in citation order: element then index, return type then
/// arguments, members first to last.
struct IdFields {
  static constexpr size_t head_field = 8;

  bool in_head;
  uint32_t first_item;
  uint32_t stride;
  uint32_t items;

  uint32_t size() const { return in_head + items; }
  size_t operator[](uint32_t at) const {
    return at < in_head ? head_field : first_item + size_t{at - in_head} * stride;
  }
};

class Record {
public:
  static constexpr size_t short_head = sizeof(ctf_stype_t);
  static constexpr size_t long_head = sizeof(ctf_type_t);
  static constexpr size_t name_field = 0;
  static constexpr size_t info_field = 4;
  static constexpr size_t size_field = IdFields::head_field;
  /// Short and long members alike have their type here.
  static constexpr uint32_t member_type_field = 8;

  /// A spare bit of the info word, in which a Sun record notes what writing it back needs: that
  /// a forward's tag was 0, that a signature was marked root, or that offsets were sign-extended.
  static constexpr uint32_t note_bit = 1U << 24;

  Record() = default;
  explicit Record(const std::byte* data) : data_(data) {}

  const std::byte* data() const { return data_; }
  StringRef name() const { return word(name_field); }
  uint32_t info() const { return word(info_field); }
  Kind kind() const { return static_cast<Kind>(info() >> 26); }
  bool is_root() const { return CTF_V2_INFO_ISROOT(info()); }
  bool has_note() const { return info() & note_bit; }
  /// The number of members, enumerators or arguments.
  uint32_t vlen() const { return info() & CTF_MAX_VLEN; }

  uint64_t size() const {
    return has_long_head() ? uint64_t{word(12)} << 32 | word(16) : word(size_field);
  }
  /// What a pointer or an alias refers to, or a function returns.
  TypeId reference() const { return word(size_field); }
  /// What a forward stands for. Files may hold any value.
  uint32_t forwarded_kind() const { return word(size_field); }

  Namespace name_space() const {
    if (kind() != Kind::forward)
      return namespace_of(kind());
    const uint32_t tag = forwarded_kind() - CTF_K_STRUCT;
    return tag < 3 ? static_cast<Namespace>(tag) : Namespace::ordinary;
  }

  ctf_encoding_t encoding() const {
    const uint32_t data = word(head_size());
    return {CTF_INT_ENCODING(data), CTF_INT_OFFSET(data), CTF_INT_BITS(data)};
  }
  /// An integer narrower than its size, which is how dialects without slices have a bit-field.
  bool is_bit_field() const { return kind() == Kind::integer && encoding().cte_bits < size() * 8; }
  Array array() const { return load<Array>(payload()); }
  Slice slice() const { return load<Slice>(payload()); }
  TypeId argument(uint32_t at) const { return word(head_size() + size_t{at} * 4); }
  /// A last argument of type 0 stands for "...".
  bool is_variadic() const { return vlen() > 0 && argument(vlen() - 1) == 0; }
  Enumerator enumerator(uint32_t at) const {
    return load<Enumerator>(payload() + at * sizeof(Enumerator));
  }
  Member member(uint32_t at) const {
    if (word(size_field) < CTF_LSTRUCT_THRESH) [[likely]] {
      const auto member = load<ctf_member_t>(data_ + short_head + at * sizeof(ctf_member_t));
      if (member.ctm_offset > INT32_MAX && has_note()) [[unlikely]]
        return {member.ctm_name, member.ctm_type, member.ctm_offset | ~uint64_t{UINT32_MAX}};
      return {member.ctm_name, member.ctm_type, member.ctm_offset};
    }
    return large_member(at);
  }

  bool has_long_head() const { return word(size_field) == CTF_LSIZE_SENT; }
  size_t head_size() const { return has_long_head() ? long_head : short_head; }
  const std::byte* payload() const { return data_ + head_size(); }
  static constexpr size_t member_size(uint64_t struct_size) {
    return struct_size >= CTF_LSTRUCT_THRESH ? sizeof(ctf_lmember_t) : sizeof(ctf_member_t);
  }

  /// The record's length. Its head must be readable and its kind valid.
  size_t length() const {
    if (word(size_field) >= CTF_LSTRUCT_THRESH && has_members(kind())) [[unlikely]]
      return head_size() + vlen() * member_size(size());
    // A table rather than a switch: kinds follow each other unpredictably.
    const Shape shape = shapes[info() >> 26 & 15];
    // Opening waits for each length in turn, so the terms are independent of each other.
    const size_t rest = shape.fixed + (vlen() & shape.pad) * sizeof(TypeId);
    return vlen() * shape.item + (rest + (head_size() - short_head));
  }

  IdFields id_fields() const {
    const Kind own = kind();
    const auto head = static_cast<uint32_t>(head_size());
    if (has_members(own))
      return {false, head + member_type_field, static_cast<uint32_t>(member_size(size())), vlen()};
    if (own == Kind::function)
      return {true, head, 4, vlen()};
    return {own == Kind::pointer || is_alias(own), head, 4,
            own == Kind::array ? 2U : own == Kind::slice};
  }

  /// Calls `visit` with each offset of id_fields().
  template <class Visit> void for_each_id_field(Visit visit) const {
    const IdFields fields = id_fields();
    for (uint32_t at = 0; at < fields.size(); ++at)
      visit(fields[at]);
  }

  /// Calls `visit` with the offset of every string reference, the type's own name first.
  template <class Visit> void for_each_name_field(Visit visit) const {
    visit(name_field);
    if (has_members(kind()))
      for_each_item(member_size(size()), vlen(), visit);
    else if (kind() == Kind::enumeration)
      for_each_item(sizeof(Enumerator), vlen(), visit);
  }

  uint32_t word(size_t offset) const { return load<uint32_t>(data_ + offset); }

private:
  struct Shape {
    uint8_t fixed; ///< Bytes in a record with no items.
    uint8_t item;  ///< Bytes in an item.
    uint16_t pad;  ///< 1 if the item count is rounded up to even.
  };
  static constexpr std::array<Shape, 16> shapes = [] {
    std::array<Shape, 16> all{};
    all.fill({short_head, 0, 0});
    all[CTF_K_INTEGER].fixed = all[CTF_K_FLOAT].fixed = short_head + 4;
    all[CTF_K_ARRAY].fixed = short_head + sizeof(Array);
    all[CTF_K_SLICE].fixed = short_head + sizeof(Slice);
    all[CTF_K_FUNCTION] = {short_head, 4, 1};
    all[CTF_K_STRUCT].item = all[CTF_K_UNION].item = sizeof(ctf_member_t);
    all[CTF_K_ENUM].item = sizeof(Enumerator);
    return all;
  }();

  template <class Visit> void for_each_item(size_t stride, uint32_t count, Visit& visit) const {
    for (size_t offset = head_size(); count > 0; --count, offset += stride)
      visit(offset);
  }

  [[gnu::noinline]] Member large_member(uint32_t at) const {
    const std::byte* item = payload() + at * member_size(size());
    const auto member = load<ctf_member_t>(item);
    if (size() < CTF_LSTRUCT_THRESH)
      return {member.ctm_name, member.ctm_type, member.ctm_offset};
    return {member.ctm_name, member.ctm_type,
            uint64_t{member.ctm_offset} << 32 | load<uint32_t>(item + sizeof member)};
  }

  const std::byte* data_;
};

/// The size that GNU gives an integer, float or slice of that width.
constexpr uint32_t size_for_bits(uint32_t bits) {
  return bits == 0 ? 0 : std::bit_ceil((bits + 7) / 8);
}

/// GNU recomputes the size field of a record that it copies, unless that has members.
inline uint64_t gnu_size_field(Record record) {
  if (is_number(record.kind()))
    return size_for_bits(record.encoding().cte_bits);
  if (record.kind() == Kind::slice)
    return size_for_bits(record.slice().cts_bits);
  if (record.kind() == Kind::enumeration)
    return 4;
  return record.kind() == Kind::array || record.kind() == Kind::unknown ? 0 : record.size();
}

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

  /// Writes length() bytes.
  void write(std::byte* to) const {
    const bool is_long = size > CTF_MAX_SIZE;
    store(to + Record::name_field, name);
    store(to + Record::info_field,
          static_cast<uint32_t>(kind) << 26 | uint32_t{is_root} << 25 | vlen);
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

} // namespace ctf
