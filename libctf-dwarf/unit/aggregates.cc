// Structs, unions and enums.
#include "unit/converter.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

Kind kind_for(Tag tag) {
  return tag == Tag::structure ? Kind::structure
         : tag == Tag::union_  ? Kind::union_
                               : Kind::enumeration;
}

/// Nothing if it is worked out at run time.
std::optional<uint64_t> byte_offset_of(const Die& member) {
  if (!member.has(Attribute::member_location))
    return 0;
  const Value location = member[Attribute::member_location];
  if (location.is_constant())
    return location.number;
  if (location.meaning != Meaning::block || location.number == 0)
    return std::nullopt;
  Cursor cursor = member.cursor_in(location);
  const uint8_t operation = cursor.byte();
  if (operation != DW_OP_plus_uconst && operation != DW_OP_constu)
    return std::nullopt;
  const uint64_t offset = cursor.uleb();
  if (operation == DW_OP_constu && (cursor.remaining() == 0 || cursor.byte() != DW_OP_plus))
    return std::nullopt;
  return cursor.remaining() == 0 ? std::optional(offset) : std::nullopt;
}

/// Nothing if it needs more than 64 bits.
std::optional<int64_t> wide_value(const Value& block, endian order, bool is_signed) {
  const bool is_little = order == endian::little;
  const size_t low_size = std::min<uint64_t>(block.number, 8);
  const size_t high_size = block.number - low_size;
  const uint64_t low = load_number(block.at + (is_little ? 0 : high_size), low_size, order);
  const auto filler = is_signed && low > INT64_MAX ? std::byte{0xff} : std::byte{};
  const Bytes high(block.at + (is_little ? low_size : 0), high_size);
  if (std::ranges::any_of(high, [&](std::byte byte) { return byte != filler; }))
    return std::nullopt;
  return static_cast<int64_t>(low);
}

} // namespace

void Converter::put_forward(const Die& die) {
  const char* name = die.text(Attribute::name);
  if (*name)
    put({name_for(name), Kind::forward, is_root(die.ref()), 0,
         static_cast<uint32_t>(kind_for(die.tag()))});
  else
    put({{}, Kind::unknown, false, 0, 0});
}

/// Either encoding of bit-fields can turn up in any version.
[[gnu::always_inline]] inline std::optional<uint64_t> Converter::bit_offset_of(const Die& member,
                                                                               uint64_t bits) {
  if (member.has(Attribute::data_bit_offset))
    return member.constant(Attribute::data_bit_offset);
  const std::optional<uint64_t> bytes = byte_offset_of(member);
  if (bytes > UINT64_MAX / 8)
    member.reject("a member has an impossible offset");
  if (!bytes || !member.has(Attribute::bit_offset))
    return bytes ? std::optional(*bytes * 8) : std::nullopt;

  // It counts from the top bit of a unit of storage, and in a packed struct can be negative.
  const std::optional<uint64_t> from_top = member.constant(Attribute::bit_offset);
  std::optional<uint64_t> storage = member.constant(Attribute::byte_size);
  if (!storage)
    storage = shapes_.of(member.follow(Attribute::type)).size;
  if (!from_top || !storage)
    return std::nullopt;
  return member.unit().order == endian::big ? *bytes * 8 + *from_top
                                            : (*bytes + *storage) * 8 - *from_top - bits;
}

/// A third of all DIEs are such members. Returns false if it takes more than this.
[[gnu::always_inline]] inline bool Converter::put_plain_member(uint32_t node, uint64_t size) {
  const Abbreviation& abbreviation = home_->abbreviation_of(node);
  if (!abbreviation.is_plain_member)
    return false;
  const std::byte* const values = home_->unit().bytes.data() + (*home_)[node].values;
  const auto value_of = [&](Attribute attribute) {
    const Field& field = abbreviation[attribute];
    return read_word(values + field.offset, field);
  };
  const uint64_t name = value_of(Attribute::name);
  const uint64_t offset = value_of(Attribute::member_location);
  const TypeId type(own_ids_[home_->node_at(value_of(Attribute::type))]);
  if (!type || offset > size || name - 1 >= out_.strings.size() - !out_.strings.empty())
    return false;
  write_member(records_.extend(sizeof(ctf_member_t)), {StringRef(name), type, offset * 8}, 0);
  return true;
}

void Converter::put_container(const Die& die) {
  if (die.flag(Attribute::declaration))
    return put_forward(die);
  const std::optional<uint64_t> size = die.constant(Attribute::byte_size);
  RecordHead head{name_for(die.text(Attribute::name)), kind_for(die.tag()), is_root(die.ref()), 0,
                  size.value_or(0)};
  const size_t start = records_.size();
  const size_t first_detail = details_.size();
  const size_t member_size = Record::member_size(head.size);
  const uint64_t last_bit = head.size > UINT64_MAX / 8 ? UINT64_MAX : head.size * 8;
  bool is_fixed = size.has_value();
  // Of the member before, if that is a bit-field.
  uint64_t bits_end = 0;
  put(head);
  const bool may_be_plain = die.ref().scan == home_ && die.unit().is_read_by_words &&
                            !die.unit().is_relocated && member_size == sizeof(ctf_member_t);
  die.ref().for_each_child([&](Ref child) {
    if (may_be_plain && bits_end == 0 && head.vlen + 1 < CTF_MAX_VLEN &&
        put_plain_member(child.node, head.size)) {
      ++head.vlen;
      return;
    }
    if (child.tag() != Tag::member || !is_fixed)
      return expenses_.add(1);
    const Die member = read(child);
    std::optional<uint64_t> bits = member.constant(Attribute::bit_size);
    if (bits == 0U || member.has(Attribute::declaration))
      return;
    std::optional<uint64_t> offset = bit_offset_of(member, bits.value_or(0));
    // Clang describes a bit-field of full width as a plain member, even if it starts within a byte.
    if (bits_end % 8 != 0 && !bits && offset == bits_end / 8 * 8 && head.kind == Kind::structure)
        [[unlikely]]
      if (const uint64_t bytes = shapes_.of(member.follow(Attribute::type)).size.value_or(0)) {
        offset = bits_end;
        bits = std::min<uint64_t>(bytes, UINT16_MAX) * 8;
      }
    bits_end = bits ? offset.value_or(0) + *bits : 0;
    is_fixed = offset.has_value();
    if (offset > last_bit || bits > UINT16_MAX)
      member.reject("a member lies outside its struct, or is too wide");
    TypeId type = type_of(member);
    // Clang describes an atomic struct that it has padded as a bit-field.
    if (bits && !(*bits % 8 == 0 && shapes_.of(member.follow(Attribute::type)).is_aggregate)) {
      const Slice slice{type, 0, static_cast<uint16_t>(*bits)};
      type = make({{}, Kind::slice, false, 0, size_for_bits(slice.bits)},
                  bytes_at(&slice, sizeof slice));
    }
    const StringRef name = name_for(member.text(Attribute::name));
    write_member(records_.extend(member_size), {name, type, offset.value_or(0)}, head.size);
    if (may_have_tags(member))
      add_declaration_tags(member, head.vlen);
    if (++head.vlen == CTF_MAX_VLEN)
      die.reject("a struct's members pass the limit of 2^24");
  });
  if (!is_fixed) [[unlikely]] {
    records_.truncate(start);
    details_.resize(first_detail);
    out_.losses.note(Loss::variable_sizes, die.text(Attribute::name));
    // A forward could be taken for another struct of its name.
    put({head.name, Kind::unknown, false, 0, 0});
    return;
  }
  head.write(records_.data() + start);
  if (keeps_details_ && die.ref().scan->has_tags())
    add_declaration_tags(die, CTF_EXT_NO_ITEM);
}

void Converter::put_enum(const Die& die) {
  if (die.flag(Attribute::declaration))
    return put_forward(die);
  const bool says_all = die.has(Attribute::byte_size) && die.has(Attribute::encoding);
  const Shape shape = says_all ? shapes_.shape_over(die, {}) : shapes_.of(die.ref());
  const std::optional<uint64_t> size = shape.size;
  if (!size || *size > UINT16_MAX)
    die.reject("an enum has no size, or an impossible one");
  const std::optional<bool> sign = shape.is_signed;
  const char* name = die.text(Attribute::name);

  enumerators_.clear();
  bool is_signed = sign.value_or(false);
  die.ref().for_each_child([&](Ref child) {
    if (child.tag() != Tag::enumerator)
      return expenses_.add(1);
    const Die enumerator = read(child);
    if (!enumerator.has(Attribute::const_value))
      enumerator.reject("an enumerator has no value");
    // The forms data1 to data8 have no sign.
    const Value stored = enumerator[Attribute::const_value];
    std::optional<int64_t> value = static_cast<int64_t>(stored.number);
    is_signed |= !sign && stored.is_negative();
    if (stored.meaning == Meaning::block && stored.number <= 16)
      value = wide_value(stored, die.unit().order, is_signed);
    else if (!stored.is_constant())
      enumerator.reject("an enumerator has no value");
    if (value)
      enumerators_.emplace_back(enumerator.text(Attribute::name), *value);
    else
      out_.losses.note(Loss::huge_enumerators, enumerator.text(Attribute::name));
  });
  if (enumerators_.size() >= CTF_MAX_VLEN)
    die.reject("an enum's enumerators pass the limit of 2^24");

  bool has_negative = false;
  bool fit_int = true;
  bool fit_32_bits = *size <= 4;
  for (const auto& [text, value] : enumerators_) {
    has_negative |= value < 0;
    fit_int &= std::in_range<int32_t>(value);
    fit_32_bits &= value >= INT32_MIN && value <= UINT32_MAX;
  }
  // A record keeps the bits of all its values, or else leaves out those that are no int.
  RecordHead head{name_for(name), Kind::enumeration, is_root(die.ref()), 0, *size};
  const size_t start = records_.size();
  put(head);
  for (const auto& [text, value] : enumerators_) {
    const bool is_kept = fit_32_bits || std::in_range<int32_t>(value);
    if (is_kept)
      store(records_.extend(sizeof(Enumerator)),
            Enumerator{name_for(text), static_cast<int32_t>(value)});
    head.vlen += is_kept;
    if (!keeps_details_ && (!is_kept || (!is_signed && static_cast<int32_t>(value) < 0)))
      out_.losses.note(is_kept ? Loss::signs : Loss::wide_enumerators, text);
  }
  head.write(records_.data() + start);
  if (!keeps_details_)
    return;
  for (uint32_t item = 0; !fit_int && item < enumerators_.size(); ++item)
    add_detail(CTF_EXT_DETAIL_ENUMERATOR, item, enumerators_[item].first,
               enumerators_[item].second);
  if (is_signed != has_negative)
    add_detail(CTF_EXT_DETAIL_SIGN, CTF_EXT_NO_ITEM, "", is_signed);
}

} // namespace ctf::dwarf
