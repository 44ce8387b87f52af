#include "edit/types.h"

#include "edit/editor.h"
#include "query/lookup.h"
#include "query/types.h"

namespace ctf {
namespace {

template <class T> Bytes bytes_of_value(const T& value) { return bytes_at(&value, sizeof value); }

bool is_named(const char* name) { return name && *name; }

/// 0 is allowed: it stands for a type that CTF cannot describe.
Result<TypeId> existing_or_zero(const Dict& dict, TypeId id) {
  if (id)
    CTF_TRY(dict.find(id));
  return id;
}

Result<TypeId> valid_reference(const Dict& dict, TypeId id) {
  if (id == impossible_id)
    return Error{EINVAL};
  return existing_or_zero(dict, id);
}

std::optional<Type> holder_of(const Dict& dict, Namespace space, const char* name) {
  const TypeId id = is_named(name) ? find_own_name(dict, space, name) : TypeId();
  return id ? std::optional(dict.own(id)) : std::nullopt;
}

constexpr bool is_encoded(Kind kind) { return is_number(kind) || kind == Kind::enumeration; }

} // namespace

Result<TypeId> add_record(Dict& dict, uint32_t flag, const char* name, Kind kind, uint64_t size,
                          uint32_t vlen, Bytes payload) {
  if (flag != CTF_ADD_ROOT && flag != CTF_ADD_NONROOT)
    return Error{EINVAL};
  const bool is_root = flag == CTF_ADD_ROOT;
  const Namespace space = namespace_of(kind == Kind::forward ? static_cast<Kind>(size) : kind);
  const std::optional<Type> holder = is_root && (is_tagged(kind) || dict.types().stored_count() > 0)
                                         ? holder_of(dict, space, name)
                                         : std::nullopt;
  if (holder && holder->is_stored())
    return Error{ECTF_RDONLY};

  const RecordHead head{dict.intern(name), kind, is_root, vlen, size};
  if (!holder || holder->kind() != Kind::forward)
    return dict.append(head, payload);
  dict.replace(*holder, head, payload);
  return holder->id();
}

Result<TypeId> add_number(Dict& dict, uint32_t flag, Kind kind, const char* name,
                          const ctf_encoding_t* encoding) {
  if (!encoding)
    return Error{EINVAL};
  if (!is_named(name))
    return Error{ECTF_NONAME};
  if (encoding->cte_format > 0xff || encoding->cte_offset > 0xff || encoding->cte_bits > 0xffff)
    return Error{EOVERFLOW};
  const uint32_t data =
      CTF_INT_DATA(encoding->cte_format, encoding->cte_offset, encoding->cte_bits);
  return add_record(dict, flag, name, kind, size_for_bits(encoding->cte_bits), 0,
                    bytes_of_value(data));
}

Result<TypeId> add_reference(Dict& dict, uint32_t flag, Kind kind, TypeId target) {
  return add_record(dict, flag, nullptr, kind, CTF_TRY(valid_reference(dict, target)).value);
}

Result<TypeId> add_typedef(Dict& dict, uint32_t flag, const char* name, TypeId target) {
  if (target != impossible_id && !is_named(name))
    return Error{ECTF_NONAME};
  return add_record(dict, flag, name, Kind::typedef_, CTF_TRY(valid_reference(dict, target)).value);
}

Result<TypeId> add_array(Dict& dict, uint32_t flag, const ctf_arinfo_t* info) {
  if (!info)
    return Error{EINVAL};
  const TypeId element = CTF_TRY(existing_or_zero(dict, id_from_caller(info->ctr_contents)));
  const TypeId index = id_from_caller(info->ctr_index);
  if (CTF_TRY(dict.find(index)).kind() == Kind::forward) {
    dict.messages().warn("ctf_add_array: index type %lx is incomplete", info->ctr_index);
    return Error{ECTF_INCOMPLETE};
  }
  const Array array{element, index, info->ctr_nelems};
  return add_record(dict, flag, nullptr, Kind::array, 0, 0, bytes_of_value(array));
}

Result<TypeId> add_function(Dict& dict, uint32_t flag, const ctf_funcinfo_t* info,
                            const ctf_id_t* arguments) {
  if (!info || (info->ctc_flags & ~CTF_FUNC_VARARG) || (info->ctc_argc != 0 && !arguments))
    return Error{EINVAL};
  const TypeId returned = CTF_TRY(existing_or_zero(dict, id_from_caller(info->ctc_return)));
  const uint64_t vlen = uint64_t{info->ctc_argc} + (info->ctc_flags != 0);
  if (vlen > CTF_MAX_VLEN)
    return Error{EOVERFLOW};
  std::vector<TypeId> list(round_up(vlen, 2));
  for (uint32_t at = 0; at < info->ctc_argc; ++at)
    list[at] = CTF_TRY(existing_or_zero(dict, id_from_caller(arguments[at])));
  return add_record(dict, flag, nullptr, Kind::function, returned.value, vlen,
                    std::as_bytes(std::span(list)));
}

/// GNU looks through aliases and then through slices, but not through aliases again.
bool can_be_sliced(const Dict& dict, TypeId id) {
  Result<Type> base = resolve(dict, id);
  for (unsigned links = 0; base && base->kind() == Kind::slice; ++links) {
    // Letting the chain grow would make every further slice cost a whole walk.
    if (links == limits::depth)
      fail(ECTF_CORRUPT, "slices of type 0x%x nest beyond the limit of %u", id.value,
           limits::depth);
    base = base->follow(base->record().slice().base);
  }
  return base && is_encoded(base->kind());
}

Result<TypeId> add_slice(Dict& dict, uint32_t flag, TypeId base, const ctf_encoding_t* encoding) {
  if (!encoding)
    return Error{EINVAL};
  if (encoding->cte_bits > 0xff || encoding->cte_offset > 0xff)
    return Error{ECTF_SLICEOVERFLOW};
  const Slice slice{CTF_TRY(valid_reference(dict, base)),
                    static_cast<uint16_t>(encoding->cte_offset),
                    static_cast<uint16_t>(encoding->cte_bits)};
  if (slice.base && !can_be_sliced(dict, slice.base))
    return Error{ECTF_NOTINTFP};
  return add_record(dict, flag, nullptr, Kind::slice, size_for_bits(slice.bits), 0,
                    bytes_of_value(slice));
}

Result<TypeId> add_forward(Dict& dict, uint32_t flag, const char* name, uint32_t kind) {
  if (kind < CTF_K_STRUCT || kind > CTF_K_ENUM)
    return Error{ECTF_NOTSUE};
  if (!is_named(name))
    return Error{ECTF_NONAME};
  if (const auto holder = holder_of(dict, namespace_of(static_cast<Kind>(kind)), name))
    return holder->id();
  return add_record(dict, flag, name, Kind::forward, kind);
}

Result<TypeId> add_unknown(Dict& dict, uint32_t flag, const char* name) {
  const std::optional<Type> holder =
      flag == CTF_ADD_ROOT ? holder_of(dict, Namespace::ordinary, name) : std::nullopt;
  if (!holder)
    return add_record(dict, flag, name, Kind::unknown, 0);
  if (holder->kind() == Kind::unknown)
    return holder->id();
  dict.messages().warn(
      "ctf_add_unknown: cannot add unknown type named %s: type of this name already defined", name);
  return Error{ECTF_CONFLICT};
}

Result<TypeId> add_enum(Dict& dict, uint32_t flag, const char* name) {
  return add_record(dict, flag, name, Kind::enumeration, 4);
}

Result<TypeId> add_enum_encoded(Dict& dict, uint32_t flag, const char* name,
                                const ctf_encoding_t* encoding) {
  const std::optional<Type> holder = holder_of(dict, Namespace::enums, name);
  const TypeId base = holder && holder->kind() == Kind::enumeration
                          ? holder->id()
                          : CTF_TRY(add_enum(dict, flag, name));
  return add_slice(dict, flag, base, encoding);
}

Status set_array(Dict& dict, TypeId id, const ctf_arinfo_t* info) {
  const Type type = CTF_TRY(dict.find(id));
  if (type.is_stored())
    return Error{ECTF_RDONLY};
  if (type.kind() != Kind::array)
    return Error{ECTF_BADID};
  if (!info)
    return Error{EINVAL};
  const Array array{id_from_caller(info->ctr_contents), id_from_caller(info->ctr_index),
                    info->ctr_nelems};
  // The types need not exist yet, but a parent can never refer to a child's.
  for (const TypeId cited : {array.element, array.index})
    if (cited == impossible_id || (type.owner != &dict && !dict.ids().in_parent_range(cited)))
      return Error{ECTF_BADID};
  Dict& owner = dict.owner_of(type);
  return Editor::of(owner).atomically([&]() -> Status {
    RecordHead head = RecordHead::of(type.record());
    head.size = 0;
    owner.replace(type, head, bytes_of_value(array));
    return Done{};
  });
}

Status add_binding(Dict& dict, BindingKind kind, const char* name, TypeId type) {
  if (!name)
    return Error{EINVAL};
  const HashedName hashed = name;
  if (kind == BindingKind::variable ? bool(dict.variables().find(hashed))
                                    : dict.objects().find(hashed) || dict.functions().find(hashed))
    return Error{ECTF_DUPLICATE};
  const Kind type_kind = CTF_TRY(dict.find(type)).kind();
  if (kind == BindingKind::function && type_kind != Kind::function)
    return Error{ECTF_NOTFUNC};
  if (kind == BindingKind::variable && resolve(dict, type).failed_with(ECTF_NONREPRESENTABLE))
    return Error{ECTF_NONREPRESENTABLE};
  dict.bind(kind, name, type);
  return Done{};
}

} // namespace ctf
