// The form in which every type is held, whether it was opened or added: a head, then the fields
// that kinds.h lists, in the host's byte order and at any alignment. It is the layout of <ctf.h>,
// so a file that has that layout is used where it lies.
#pragma once

#include "model/ids.h"
#include "model/kinds.h"
#include "support/bytes.h"

#include <ctf-api.h>

#include <string_view>

namespace ctf {

struct Member {
  StringRef name;
  TypeId type;
  uint64_t bit_offset;
};

struct Enumerator {
  StringRef name;
  int32_t value;
};

struct Array {
  TypeId element;
  TypeId index;
  uint32_t count;
};

struct Slice {
  TypeId base;
  uint16_t offset;
  uint16_t bits;
};

static_assert(sizeof(Enumerator) == row_of(Kind::enumeration).layout.item.bytes());
static_assert(sizeof(Array) == row_of(Kind::array).layout.fixed.bytes());
static_assert(sizeof(Slice) == row_of(Kind::slice).layout.fixed.bytes());
static_assert(sizeof(ctf_member_t) == row_of(Kind::structure).layout.item.bytes());

constexpr const ShortText& keyword_of(Kind kind) { return row_of(kind).keyword; }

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

/// A kind's layout as the numbers that hot loops need. Kinds follow each other unpredictably, so
/// those loops look these up rather than branch.
struct RecordShape {
  uint8_t bare_bytes; ///< In a record with a short head and no items.
  uint8_t item_bytes;
  uint8_t pads_items;
  bool has_id_in_head;
  uint8_t fixed_ids; ///< These lead the fixed fields.
  bool has_id_in_item;
  uint8_t id_in_item;
  bool has_name_in_item; ///< It leads the item.

  static constexpr RecordShape of(const RecordLayout& layout) {
    const Fields& fixed = layout.fixed;
    const Fields& item = layout.item;
    const uint8_t fixed_ids = fixed.count(Field::type);
    const bool is_describable =
        std::count(fixed.begin(), fixed.begin() + fixed_ids, Field::type) == fixed_ids &&
        fixed.count(Field::name) == 0 && item.count(Field::type) <= (fixed_ids == 0) &&
        item.count(Field::name) <= (item.offset_of(Field::name) == 0) &&
        (!layout.pads_items || item.bytes() == 4);
    if (!is_describable)
      std::abort(); // At compile time.
    return {static_cast<uint8_t>(sizeof(ctf_stype_t) + fixed.bytes()),
            item.bytes(),
            layout.pads_items,
            layout.head == HeadWord::reference,
            fixed_ids,
            item.count(Field::type) != 0,
            item.offset_of(Field::type),
            item.count(Field::name) != 0};
  }
};

inline constexpr auto record_shapes =
    for_all_kinds([](const KindRow& row) { return RecordShape::of(row.layout); });

class Record {
public:
  static constexpr size_t short_head = sizeof(ctf_stype_t);
  static constexpr size_t long_head = sizeof(ctf_type_t);
  static constexpr size_t name_field = 0;
  static constexpr size_t info_field = 4;
  static constexpr size_t size_field = IdFields::head_field;

  Record() = default;
  explicit Record(const std::byte* data) : data_(data) {}

  const std::byte* data() const { return data_; }
  uint32_t word(size_t field) const { return load<uint32_t>(data_ + field); }
  TypeId id_in(size_t field) const { return TypeId(word(field)); }
  StringRef name_in(size_t field) const { return StringRef(word(field)); }

  StringRef name() const { return name_in(name_field); }
  Kind kind() const { return static_cast<Kind>(info() >> 26); }
  bool is_root() const { return info() >> 25 & 1; }
  /// The number of members, enumerators or arguments. Other kinds may hold any value.
  uint32_t vlen() const { return info() & CTF_MAX_VLEN; }

  uint64_t size() const {
    return has_long_head() ? uint64_t{word(12)} << 32 | word(16) : word(size_field);
  }
  /// What a pointer or an alias refers to, or a function returns.
  TypeId reference() const { return id_in(size_field); }
  /// What a forward stands for. Files may hold any value.
  uint32_t forwarded_kind() const { return word(size_field); }

  Namespace name_space() const {
    if (kind() != Kind::forward)
      return namespace_of(kind());
    const uint32_t tag = forwarded_kind() - CTF_K_STRUCT;
    return tag < 3 ? static_cast<Namespace>(tag) : Namespace::ordinary;
  }

  ctf_encoding_t encoding() const {
    assert(is_number(kind()));
    const uint32_t data = word(head_size());
    return {CTF_INT_ENCODING(data), CTF_INT_OFFSET(data), CTF_INT_BITS(data)};
  }
  /// How some files store an enum that is only declared. One of another size may have lost
  /// enumerators that were too wide.
  bool is_empty_enum() const {
    return kind() == Kind::enumeration && vlen() == 0 && (size() == 4 || size() == 0);
  }
  /// An enum that is stored without a size has that of an int.
  uint64_t enum_size() const { return size() != 0 ? size() : 4; }
  /// An integer narrower than its size, which is a bit-field made without a slice.
  bool is_bit_field() const { return kind() == Kind::integer && encoding().cte_bits < size() * 8; }
  Array array() const {
    assert(kind() == Kind::array);
    return load<Array>(payload());
  }
  Slice slice() const {
    assert(kind() == Kind::slice);
    return load<Slice>(payload());
  }
  TypeId argument(uint32_t at) const {
    assert(kind() == Kind::function && at < vlen());
    return id_in(head_size() + size_t{at} * sizeof(TypeId));
  }
  /// A last argument of type 0 stands for "...".
  bool is_variadic() const { return vlen() > 0 && !argument(vlen() - 1); }
  Enumerator enumerator(uint32_t at) const {
    assert(kind() == Kind::enumeration && at < vlen());
    return load<Enumerator>(payload() + at * sizeof(Enumerator));
  }
  /// The offset is as much of it as the record holds; Type::member gives the whole.
  Member member(uint32_t at) const {
    assert(has_members(kind()) && at < vlen());
    if (word(size_field) >= CTF_LSTRUCT_THRESH) [[unlikely]]
      return large_member(at);
    // Field by field, since gcc would copy the whole through the stack.
    const size_t item = short_head + at * sizeof(ctf_member_t);
    return {name_in(item), id_in(item + offsetof(ctf_member_t, ctm_type)),
            word(item + offsetof(ctf_member_t, ctm_offset))};
  }

  bool has_long_head() const { return word(size_field) == CTF_LSIZE_SENT; }
  size_t head_size() const { return has_long_head() ? long_head : short_head; }
  const std::byte* payload() const { return data_ + head_size(); }
  static constexpr size_t member_size(uint64_t struct_size) {
    return struct_size >= CTF_LSTRUCT_THRESH ? sizeof(ctf_lmember_t) : sizeof(ctf_member_t);
  }

  /// The record's length. Its head must be readable and its kind valid.
  size_t length() const {
    if (has_large_members()) [[unlikely]]
      return head_size() + vlen() * member_size(size());
    const RecordShape& own = shape();
    // Opening waits for each length in turn, so the terms are independent of each other.
    const size_t rest = own.bare_bytes + (vlen() & own.pads_items) * sizeof(TypeId);
    return vlen() * own.item_bytes + (rest + (head_size() - short_head));
  }

  IdFields id_fields() const {
    const RecordShape& own = shape();
    const auto head = static_cast<uint32_t>(head_size());
    if (own.has_id_in_item)
      return {own.has_id_in_head, head + own.id_in_item, item_size(), vlen()};
    return {own.has_id_in_head, head, sizeof(TypeId), own.fixed_ids};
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
    if (!shape().has_name_in_item)
      return;
    const size_t stride = item_size();
    size_t offset = head_size();
    for (uint32_t count = vlen(); count > 0; --count, offset += stride)
      visit(offset);
  }

  uint32_t item_size() const {
    if (has_large_members()) [[unlikely]]
      return member_size(size());
    return shape().item_bytes;
  }
  /// Of a member or an enumerator.
  StringRef item_name(uint32_t at) const {
    assert(shape().has_name_in_item && at < vlen());
    return name_in(head_size() + size_t{at} * item_size());
  }

private:
  uint32_t info() const { return word(info_field); }
  const RecordShape& shape() const {
    assert(info() >> 26 < kind_count);
    return record_shapes[info() >> 26];
  }
  bool has_large_members() const {
    return word(size_field) >= CTF_LSTRUCT_THRESH && has_members(kind());
  }

  [[gnu::noinline]] Member large_member(uint32_t at) const {
    const std::byte* item = payload() + at * member_size(size());
    const auto member = load<ctf_member_t>(item);
    const uint64_t offset = size() < CTF_LSTRUCT_THRESH ? member.ctm_offset
                                                        : uint64_t{member.ctm_offset} << 32 |
                                                              load<uint32_t>(item + sizeof member);
    return {StringRef(member.ctm_name), TypeId(member.ctm_type), offset};
  }

  const std::byte* data_;
};

/// The record that all annotations share: hidden, nameless and of unknown kind.
inline Record annotation_record() {
  static constexpr std::array<std::byte, Record::short_head> blank{};
  static_assert(Kind{} == Kind::unknown);
  return Record(blank.data());
}

} // namespace ctf
