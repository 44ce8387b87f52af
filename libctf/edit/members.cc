// Automatic layout is GNU's, which callers depend on: it adds no tail padding and starts every
// member, bit-fields too, on a new byte.
#include "edit/members.h"

#include "edit/editor.h"
#include "edit/types.h"
#include "query/layout.h"
#include "query/lookup.h"
#include "query/members.h"

namespace ctf {
namespace {

const char* shown(const char* name) { return name && *name ? name : "(unnamed member)"; }

/// The type must be an added one, whose names are interned.
bool has_item(Type type, StringRef name) {
  const Record record = type.record();
  if (record.vlen() > most_items_scanned)
    return position_of(type, type.owner->strings()[name]).has_value();
  for (uint32_t at = 0; at < record.vlen(); ++at)
    if (record.item_name(at) == name)
      return true;
  return false;
}

/// The room that a member takes. Types that have no size take none.
struct Footprint {
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool is_incomplete = false;
};

Result<Footprint> measure(const Dict& dict, TypeId id, bool is_automatic) {
  const Type type = CTF_TRY(resolve(dict, id));
  const uint64_t size = CTF_TRY(size_of(dict, type));
  if (settings().gnu_compatible)
    return Footprint{size, std::max<uint64_t>(CTF_TRY(gnu_alignment_of(dict, type)), 1)};
  if (!is_automatic)
    return Footprint{size};
  // A struct that lacks its tail padding looks packed, and its first member then tells more.
  const uint64_t alignment = CTF_TRY(plausible_alignment_of(dict, type));
  const uint64_t of_first =
      is_number(type.kind()) ? size : gnu_alignment_of(dict, type).value_or(0);
  return Footprint{size, std::max({alignment, of_first, uint64_t{1}})};
}

Result<Footprint> footprint_of(const Dict& dict, TypeId id, bool is_automatic) {
  const Result<Footprint> measured = measure(dict, id, is_automatic);
  if (measured.failed_with(ECTF_NONREPRESENTABLE) || measured.failed_with(ECTF_INCOMPLETE))
    return Footprint{.is_incomplete = measured.failed_with(ECTF_INCOMPLETE)};
  return measured;
}

Result<uint64_t> width_in_bits(const Dict& dict, Type type) {
  // GNU takes an enum's width from its encoding, which has none.
  if (type.kind() != Kind::enumeration || settings().gnu_compatible)
    if (const Result<ctf_encoding_t> encoding = encoding_of(dict, type))
      return uint64_t{encoding->cte_bits};
  const uint64_t size = CTF_TRY(size_of(dict, type));
  if (size > UINT64_MAX / 16)
    return Error{EOVERFLOW};
  return size * 8;
}

class Placement {
public:
  Placement(const Dict& dict, Type container, const char* name, TypeId type)
      : dict_(dict), container_(container), name_(name), type_(type) {}

  uint64_t bit_offset = 0;
  uint64_t container_size = 0;

  Status place(std::optional<uint64_t> wanted) {
    const Record record = container_.record();
    const bool is_first = record.vlen() == 0;
    const bool like_gnu = settings().gnu_compatible;
    if (record.kind() == Kind::union_ || (is_first && (!wanted || like_gnu)))
      wanted = 0;
    const Footprint footprint = CTF_TRY(footprint_of(dict_, type_, !wanted));
    bit_offset = wanted ? *wanted : CTF_TRY(after_last_member(footprint));
    const uint64_t end = bit_offset / 8 + footprint.size;
    if (end > INT64_MAX)
      return Error{EOVERFLOW};
    container_size = std::max(record.size(), end);

    // GNU shrinks a struct to fit an automatic member, and reads an offset as a signed 32-bit
    // number. Both are followed only while every offset still fits its field.
    if (like_gnu && !wanted && (end >= CTF_LSTRUCT_THRESH || has_only_short_offsets()))
      container_size = end;
    if (like_gnu && wanted && (bit_offset <= UINT32_MAX || record.size() >= CTF_LSTRUCT_THRESH))
      container_size = std::max<int64_t>(record.size(), static_cast<int32_t>(bit_offset) / 8 +
                                                            static_cast<int64_t>(footprint.size));
    return Done{};
  }

private:
  bool has_only_short_offsets() const {
    const Record record = container_.record();
    for (uint32_t at = 0; record.size() >= CTF_LSTRUCT_THRESH && at < record.vlen(); ++at)
      if (record.member(at).bit_offset > UINT32_MAX)
        return false;
    return true;
  }

  Result<uint64_t> after_last_member(const Footprint& footprint) const {
    const Member last = container_.record().member(container_.record().vlen() - 1);
    const Type last_type = CTF_TRY(resolve_in(dict_, *container_.owner, last.type));
    if (footprint.is_incomplete) {
      dict_.messages().warn("ctf_add_member_offset: cannot add member %s of incomplete type %x to "
                            "struct %x without specifying explicit offset\n",
                            shown(name_), type_.value, container_.id().value);
      return Error{ECTF_INCOMPLETE};
    }
    const Result<uint64_t> width = width_in_bits(dict_, last_type);
    if (width.failed_with(ECTF_INCOMPLETE))
      dict_.messages().warn("ctf_add_member_offset: cannot add member %s of type %x to struct %x "
                            "without specifying explicit offset after member %s of type %x, which "
                            "is an incomplete type\n",
                            shown(name_), type_.value, container_.id().value,
                            shown(container_.owner->strings()[last.name]), last_type.id().value);
    const uint64_t bits = width.failed_with(ECTF_NONREPRESENTABLE) ? 0 : CTF_TRY(width);
    const uint64_t offset =
        round_up(last.bit_offset / 8 + (last.bit_offset % 8 + bits + 7) / 8, footprint.alignment);
    if (offset > UINT64_MAX / 8)
      return Error{EOVERFLOW};
    return offset * 8;
  }

  const Dict& dict_;
  Type container_;
  const char* name_;
  TypeId type_;
};

} // namespace

Status add_member(Dict& dict, TypeId container_id, const char* name, TypeId type,
                  std::optional<uint64_t> bit_offset) {
  if (dict.ids().is_inherited(container_id) && !dict.ids().in_parent_range(type))
    return Error{ECTF_BADID};
  const Type container = CTF_TRY(dict.find(container_id));
  if (container.is_stored())
    return Error{ECTF_RDONLY};
  if (!has_members(container.kind()))
    return Error{ECTF_NOTSOU};
  if (container.record().vlen() == CTF_MAX_VLEN)
    return Error{ECTF_DTFULL};
  Dict& owner = dict.owner_of(container);
  const StringRef name_ref = owner.intern(name);
  if (name_ref && has_item(container, name_ref))
    return Error{ECTF_DUPLICATE};

  Placement placement(dict, container, name, type);
  CTF_TRY(placement.place(bit_offset));
  return Editor::of(owner).atomically([&]() -> Status {
    owner.append_member(container, {name_ref, type, placement.bit_offset}, placement.container_size,
                        !bit_offset);
    return Done{};
  });
}

Status add_bit_field(Dict& dict, TypeId container, const char* name, TypeId base,
                     std::optional<uint64_t> bit_offset, const ctf_encoding_t& encoding) {
  const Kind kind = CTF_TRY(dict.find(base)).kind();
  if (!is_number(kind) && kind != Kind::enumeration)
    return Error{ECTF_NOTINTFP};
  const TypeId slice = CTF_TRY(add_slice(dict, CTF_ADD_NONROOT, base, &encoding));
  return add_member(dict, container, name, slice, bit_offset);
}

bool is_refused_enumerator(Dict& dict, Type type, const char* name) {
  if (const Editor* editor = Editor::find(dict); !editor || !editor->refuses_duplicate_enumerators)
    return false;
  if (type.record().is_root() && find_own_name(*type.owner, Namespace::ordinary, name))
    return true;
  return type.kind() == Kind::enumeration && has_item(type, dict.owner_of(type).intern(name));
}

Status add_enumerator(Dict& dict, TypeId id, const char* name, int32_t value) {
  if (!name)
    return Error{EINVAL};
  CTF_TRY(dict.find(id));
  const Type type = CTF_TRY(resolve_unsliced(dict, dict, id));
  if (type.is_stored())
    return Error{ECTF_RDONLY};
  if (is_refused_enumerator(dict, type, name))
    return Error{ECTF_DUPLICATE};
  if (type.kind() != Kind::enumeration)
    return Error{ECTF_NOTENUM};
  if (type.record().vlen() == CTF_MAX_VLEN)
    return Error{ECTF_DTFULL};
  Dict& owner = dict.owner_of(type);
  return Editor::of(owner).atomically([&]() -> Status {
    owner.append_enumerator(type, {owner.intern(name), value});
    return Done{};
  });
}

} // namespace ctf
