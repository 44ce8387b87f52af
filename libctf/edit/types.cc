#include "edit/types.h"

#include "query/lookup.h"
#include "query/types.h"

namespace ctf {
namespace {

template <class T> Bytes bytes_of_value(const T& value) { return bytes_at(&value, sizeof value); }

bool is_named(const char* name) { return name && *name; }

/// 0 is allowed: it stands for a type that CTF cannot describe.
Result<TypeId> existing_or_zero(const Dict& dict, ctf_id_t id) {
  if (id != 0)
    CTF_TRY(dict.find(id));
  return static_cast<TypeId>(id);
}

Result<TypeId> valid_reference(const Dict& dict, ctf_id_t id) {
  if (id > CTF_MAX_TYPE)
    return Error{EINVAL};
  return existing_or_zero(dict, id);
}

std::optional<Type> holder_of(const Dict& dict, Namespace space, const char* name) {
  const TypeId id = is_named(name) ? find_own_name(dict, space, name) : 0;
  return id != 0 ? std::optional(dict.own(id)) : std::nullopt;
}

constexpr bool is_encoded(Kind kind) { return is_number(kind) || kind == Kind::enumeration; }

} // namespace

Result<TypeId> add_record(Editor& editor, uint32_t flag, const char* name, Kind kind, uint64_t size,
                          uint32_t vlen, Bytes payload) {
  if (flag != CTF_ADD_ROOT && flag != CTF_ADD_NONROOT)
    return Error{EINVAL};
  const Dict& dict = editor.dict();
  const bool is_root = flag == CTF_ADD_ROOT;
  const Namespace space = namespace_of(kind == Kind::forward ? static_cast<Kind>(size) : kind);
  const std::optional<Type> holder = is_root && (is_tagged(kind) || dict.stored_types > 0)
                                         ? holder_of(dict, space, name)
                                         : std::nullopt;
  if (holder && holder->is_stored())
    return Error{ECTF_RDONLY};

  const RecordHead head{editor.intern(name), kind, is_root, vlen, size};
  if (!holder || holder->kind() != Kind::forward)
    return editor.append(head, payload);
  editor.replace(*holder, head, payload);
  return holder->id();
}

Result<TypeId> add_number(Editor& editor, uint32_t flag, Kind kind, const char* name,
                          const ctf_encoding_t* encoding) {
  if (!encoding)
    return Error{EINVAL};
  if (!is_named(name))
    return Error{ECTF_NONAME};
  if (encoding->cte_format > 0xff || encoding->cte_offset > 0xff || encoding->cte_bits > 0xffff)
    return Error{EOVERFLOW};
  const uint32_t data =
      CTF_INT_DATA(encoding->cte_format, encoding->cte_offset, encoding->cte_bits);
  return add_record(editor, flag, name, kind, size_for_bits(encoding->cte_bits), 0,
                    bytes_of_value(data));
}

Result<TypeId> add_reference(Editor& editor, uint32_t flag, Kind kind, ctf_id_t target) {
  return add_record(editor, flag, nullptr, kind, CTF_TRY(valid_reference(editor.dict(), target)));
}

Result<TypeId> add_typedef(Editor& editor, uint32_t flag, const char* name, ctf_id_t target) {
  if (target <= CTF_MAX_TYPE && !is_named(name))
    return Error{ECTF_NONAME};
  return add_record(editor, flag, name, Kind::typedef_,
                    CTF_TRY(valid_reference(editor.dict(), target)));
}

Result<TypeId> add_array(Editor& editor, uint32_t flag, const ctf_arinfo_t* info) {
  if (!info)
    return Error{EINVAL};
  const Dict& dict = editor.dict();
  const TypeId element = CTF_TRY(existing_or_zero(dict, info->ctr_contents));
  if (CTF_TRY(dict.find(info->ctr_index)).kind() == Kind::forward) {
    dict.messages.warn("ctf_add_array: index type %lx is incomplete", info->ctr_index);
    return Error{ECTF_INCOMPLETE};
  }
  const Array array{element, static_cast<TypeId>(info->ctr_index), info->ctr_nelems};
  return add_record(editor, flag, nullptr, Kind::array, 0, 0, bytes_of_value(array));
}

Result<TypeId> add_function(Editor& editor, uint32_t flag, const ctf_funcinfo_t* info,
                            const ctf_id_t* arguments) {
  if (!info || (info->ctc_flags & ~CTF_FUNC_VARARG) || (info->ctc_argc != 0 && !arguments))
    return Error{EINVAL};
  const TypeId returned = CTF_TRY(existing_or_zero(editor.dict(), info->ctc_return));
  const uint64_t vlen = uint64_t{info->ctc_argc} + (info->ctc_flags != 0);
  if (vlen > CTF_MAX_VLEN)
    return Error{EOVERFLOW};
  std::vector<TypeId> list(round_up(vlen, 2));
  for (uint32_t at = 0; at < info->ctc_argc; ++at)
    list[at] = CTF_TRY(existing_or_zero(editor.dict(), arguments[at]));
  return add_record(editor, flag, nullptr, Kind::function, returned, vlen,
                    std::as_bytes(std::span(list)));
}

/// GNU looks through aliases and then through slices, but not through aliases again.
bool can_be_sliced(const Dict& dict, TypeId id) {
  Result<Type> base = resolve(dict, id);
  for (unsigned links = 0; base && base->kind() == Kind::slice; ++links) {
    // Letting the chain grow would make every further slice cost a whole walk.
    if (links == limits::depth)
      fail(ECTF_CORRUPT, "slices of type 0x%x nest beyond the limit of %u", id, limits::depth);
    base = base->follow(base->record().slice().cts_type);
  }
  return base && is_encoded(base->kind());
}

Result<TypeId> add_slice(Editor& editor, uint32_t flag, ctf_id_t base,
                         const ctf_encoding_t* encoding) {
  if (!encoding)
    return Error{EINVAL};
  if (encoding->cte_bits > 0xff || encoding->cte_offset > 0xff)
    return Error{ECTF_SLICEOVERFLOW};
  const Slice slice{CTF_TRY(valid_reference(editor.dict(), base)),
                    static_cast<uint16_t>(encoding->cte_offset),
                    static_cast<uint16_t>(encoding->cte_bits)};
  if (slice.cts_type != 0 && !can_be_sliced(editor.dict(), slice.cts_type))
    return Error{ECTF_NOTINTFP};
  return add_record(editor, flag, nullptr, Kind::slice, size_for_bits(slice.cts_bits), 0,
                    bytes_of_value(slice));
}

Result<TypeId> add_forward(Editor& editor, uint32_t flag, const char* name, uint32_t kind) {
  if (kind < CTF_K_STRUCT || kind > CTF_K_ENUM)
    return Error{ECTF_NOTSUE};
  if (!is_named(name))
    return Error{ECTF_NONAME};
  if (const auto holder = holder_of(editor.dict(), namespace_of(static_cast<Kind>(kind)), name))
    return holder->id();
  return add_record(editor, flag, name, Kind::forward, kind);
}

Result<TypeId> add_unknown(Editor& editor, uint32_t flag, const char* name) {
  const std::optional<Type> holder =
      flag == CTF_ADD_ROOT ? holder_of(editor.dict(), Namespace::ordinary, name) : std::nullopt;
  if (!holder)
    return add_record(editor, flag, name, Kind::unknown, 0);
  if (holder->kind() == Kind::unknown)
    return holder->id();
  editor.dict().messages.warn(
      "ctf_add_unknown: cannot add unknown type named %s: type of this name already defined", name);
  return Error{ECTF_CONFLICT};
}

Result<TypeId> add_enum(Editor& editor, uint32_t flag, const char* name) {
  return add_record(editor, flag, name, Kind::enumeration, 4);
}

Result<TypeId> add_enum_encoded(Editor& editor, uint32_t flag, const char* name,
                                const ctf_encoding_t* encoding) {
  const std::optional<Type> holder = holder_of(editor.dict(), Namespace::enums, name);
  const TypeId base = holder && holder->kind() == Kind::enumeration
                          ? holder->id()
                          : CTF_TRY(add_enum(editor, flag, name));
  return add_slice(editor, flag, base, encoding);
}

Status set_array(const Dict& dict, ctf_id_t id, const ctf_arinfo_t* info) {
  const Type type = CTF_TRY(dict.find(id));
  if (type.is_stored())
    return Error{ECTF_RDONLY};
  if (type.kind() != Kind::array)
    return Error{ECTF_BADID};
  if (!info)
    return Error{EINVAL};
  // The types need not exist yet, but a parent can never refer to a child's.
  const ctf_id_t highest = type.owner == &dict ? CTF_MAX_TYPE : dict.dialect->parent_max;
  if (info->ctr_contents > highest || info->ctr_index > highest)
    return Error{ECTF_BADID};
  const Array array{static_cast<TypeId>(info->ctr_contents), static_cast<TypeId>(info->ctr_index),
                    info->ctr_nelems};
  Editor& editor = Editor::of(*type.owner);
  return editor.atomically([&]() -> Status {
    RecordHead head = RecordHead::of(type.record());
    head.size = 0;
    editor.replace(type, head, bytes_of_value(array));
    return Done{};
  });
}

Status add_binding(Editor& editor, BindingKind kind, const char* name, ctf_id_t type) {
  if (!name)
    return Error{EINVAL};
  const Dict& dict = editor.dict();
  const HashedName hashed = name;
  if (kind == BindingKind::variable ? dict.variables.find(hashed)
                                    : dict.objects.find(hashed) || dict.functions.find(hashed))
    return Error{ECTF_DUPLICATE};
  const Kind type_kind = CTF_TRY(dict.find(type)).kind();
  if (kind == BindingKind::function && type_kind != Kind::function)
    return Error{ECTF_NOTFUNC};
  if (kind == BindingKind::variable && resolve(dict, type).failed_with(ECTF_NONREPRESENTABLE))
    return Error{ECTF_NONREPRESENTABLE};
  editor.bind(kind, name, type);
  return Done{};
}

} // namespace ctf
