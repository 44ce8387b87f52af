// The entries of structs and unions. A bit-field's width moves from its type to the member.
#include "formats/btf/kernel.h"
#include "formats/btf/lower.h"
#include "query/details.h"
#include "query/number_names.h"
#include "query/types.h"

namespace ctf::btf {
namespace {

constexpr uint32_t widest_bit_field = UINT8_MAX;

/// The bits up to the next member or the end. Sun's original tools give an enum's bit-field the
/// plain enum as its type, so this is all that tells.
uint64_t room_for(Type container, uint32_t position) {
  const uint64_t offset = container.member(position).bit_offset;
  uint64_t end = std::max(container.record().size() * 8, offset);
  if (position + 1 < container.record().vlen())
    if (const uint64_t next = container.member(position + 1).bit_offset; next > offset)
      end = std::min(end, next);
  return end - offset;
}

uint32_t sign_of(Type whole) {
  if (whole.kind() == Kind::integer)
    return whole.record().encoding().cte_format & (CTF_INT_SIGNED | CTF_INT_BOOL);
  return whole.kind() == Kind::enumeration && WholeEnumerators(whole).is_signed() ? CTF_INT_SIGNED
                                                                                  : 0;
}

} // namespace

Words Lowering::container_entry(Type type) {
  const Record record = type.record();
  // That is how the reader has GCC's mark for a size that does not fit.
  if (record.size() >= UINT32_MAX && (record.size() != UINT64_MAX || fits_kernel_))
    refuse(EOVERFLOW, type, "has too many bytes", UINT32_MAX - 1);

  std::vector<FittedMember> members;
  members.reserve(record.vlen());
  for (uint32_t position = 0; position < record.vlen(); ++position) {
    out_.expect(dict_.strings()[record.item_name(position)]);
    if (const std::optional<FittedMember> member = fit_member(type, position))
      members.push_back(*member);
  }
  if (fits_kernel_)
    std::ranges::stable_sort(members, {}, &FittedMember::bit_offset);

  // Widths take bits from the offsets. Where those cannot spare them, narrow integers have to do.
  const bool has_widths =
      std::ranges::any_of(members, &FittedMember::width) &&
      std::ranges::all_of(members, [](auto& member) { return member.bit_offset <= offset_mask; });
  Words entry = new_entry(out_.identifier(type.name(), false),
                          type.kind() == Kind::union_ ? Code::union_ : Code::structure,
                          record.size(), checked_count(type, members.size()), has_widths);
  for (const FittedMember& member : members)
    entry.insert(entry.end(),
                 {out_.identifier(dict_.strings()[record.item_name(member.position)], false),
                  member.width == 0 || has_widths ? member.type : narrow_integer(type, member),
                  static_cast<uint32_t>(member.bit_offset) |
                      (has_widths ? member.width << offset_bits : 0)});

  std::vector<std::optional<uint32_t>> places;
  put_declaration_tags(type, plan_[type.id()].id, [&](uint32_t position) {
    if (places.empty()) {
      places.resize(record.vlen());
      for (uint32_t place = 0; place < members.size(); ++place)
        places[members[place].position] = place;
    }
    return position < places.size() ? places[position] : std::nullopt;
  });
  return entry;
}

std::optional<Lowering::FittedMember> Lowering::fit_member(Type container, uint32_t position) {
  const Member source = container.member(position);
  const Planned& planned = plan_[source.type];
  FittedMember member{position, cite(container, source.type, position), source.bit_offset, 0};
  const Result<Type> resolved = resolve(dict_, source.type);
  if (resolved && (resolved->kind() == Kind::slice || is_narrow_integer(*resolved))) {
    const ctf_encoding_t encoding = encoding_of(dict_, *resolved).value_or({});
    // C gives a bit-field of no width no member.
    if (encoding.cte_bits == 0 && planned.size)
      return std::nullopt;
    if (encoding.cte_bits > widest_bit_field)
      refuse(EOVERFLOW, container, "has too wide a bit-field", widest_bit_field);
    member.bit_offset += encoding.cte_offset;
    member.width = encoding.cte_bits;
  } else if (resolved && resolved->kind() == Kind::enumeration && !dict_.is_annotated()) {
    const uint64_t room = room_for(container, position);
    if (room != 0 && (room < *planned.size * 8 || member.bit_offset % 8 != 0)) {
      losses_.note(Loss::bit_field_widths, dict_.strings()[source.name]);
      member.width = std::min<uint64_t>({room, *planned.size * 8, 64});
    }
  }

  if (fits_kernel_ && !(resolved && planned.size && fit_to_kernel(container, *resolved, member))) {
    losses_.note(Loss::members, dict_.strings()[source.name]);
    return std::nullopt;
  }
  if (member.bit_offset > UINT32_MAX)
    refuse(EOVERFLOW, container, "has a member at too high a bit offset", UINT32_MAX);
  return member;
}

/// False if there is no way.
bool Lowering::fit_to_kernel(Type container, Type resolved, FittedMember& member) {
  const uint64_t size = *plan_[resolved.id()].size;
  const uint64_t room = container.record().size() * 8;
  const uint64_t bits = member.width != 0 ? member.width : size * 8;
  if (size > UINT32_MAX || member.bit_offset > room || bits > room - member.bit_offset ||
      (container.kind() == Kind::union_ && member.bit_offset != 0))
    return false;

  if (member.width == 0) {
    if (resolved.kind() == Kind::floating && kernel::takes_float(size) &&
        member.bit_offset % (8 * std::min<uint64_t>(size, dict_.pointer_size())) != 0) {
      losses_.note(Loss::misaligned_floats,
                   dict_.strings()[container.record().item_name(member.position)]);
      member.type = out_.put_once(array_entry(member.type, {}, 1));
    }
    return member.bit_offset % 8 == 0;
  }

  const Result<Type> whole = resolve_unsliced(dict_, dict_, resolved.id());
  if (!whole || (whole->kind() != Kind::integer && whole->kind() != Kind::enumeration) ||
      member.width > size * 8 || member.bit_offset % 8 + member.width > 128)
    return false;
  // An integer that is named after an enum has been passed on to that.
  const TypeId stand_in = plan_[whole->id()].stand_in;
  const bool is_enum = (stand_in ? *dict_.find(stand_in) : *whole).kind() == Kind::enumeration;
  if (!(is_enum ? kernel::takes_enum(size) : kernel::takes_integer(size)))
    return false;
  if (is_enum && member.width > kernel::widest_enum_bit_field) {
    losses_.note(Loss::wide_enum_bit_fields, whole->name());
    const uint32_t sign = sign_of(*whole);
    member.type = out_.put_once(
        integer_entry(out_.text(sign ? "long long int" : "long long unsigned int"), 8, sign, 64));
  }
  return true;
}

uint32_t Lowering::narrow_integer(Type container, const FittedMember& member) {
  const TypeId id = container.member(member.position).type;
  const Type whole = or_fail(resolve_unsliced(dict_, dict_, id));
  // Under the bare name, it could be taken for the whole type.
  Text name;
  name << (*whole.name() ? unmarked_name(whole.name()) : "int") << ':' << Decimal{member.width};
  return out_.put_once(integer_entry(out_.own_text(name.view()),
                                     std::min<uint64_t>(plan_[id].size.value_or(4), INT32_MAX),
                                     sign_of(whole), member.width));
}

} // namespace ctf::btf
