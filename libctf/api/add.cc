// Creating and changing dicts.
#include "api/guard.h"
#include "edit/copy.h"
#include "edit/members.h"
#include "edit/types.h"

using namespace ctf;
using namespace ctf::api;

namespace {

/// Calls `change(dict, arguments...)`, of which a failure leaves no trace.
template <class Change, class... Arguments>
auto edit(Dict& dict, Change change, Arguments... arguments) {
  return Editor::of(dict).atomically([&] { return change(dict, arguments...); });
}

template <class Add, class... Arguments>
ctf_id_t add(ctf_dict_t* handle, Add function, Arguments... arguments) {
  return on_dict<ctf_id_t>(handle,
                           [&](Dict& dict) { return widened(edit(dict, function, arguments...)); });
}

Result<TypeId> add_container(Dict& dict, uint32_t flag, const char* name, Kind kind, size_t size) {
  return add_record(dict, flag, name, kind, size);
}

int bind(ctf_dict_t* handle, BindingKind kind, const char* name, ctf_id_t type) {
  return on_dict<int>(handle, [&](Dict& dict) {
    return zero_if(edit(dict, add_binding, kind, name, id_from_caller(type)));
  });
}

constexpr auto automatic = static_cast<unsigned long>(-1);

std::optional<uint64_t> offset_if_given(unsigned long bit_offset) {
  return bit_offset == automatic ? std::nullopt : std::optional<uint64_t>(bit_offset);
}

} // namespace

CTF_API ctf_dict_t* ctf_create(int* error) {
  return with_error<ctf_dict_t*>(error, [] { return hand_over(DictRef::create()); });
}

CTF_API int ctf_dict_set_flag(ctf_dict_t* handle, uint64_t flag, int value) {
  return on_dict<int>(handle, [&](Dict& dict) -> Result<int> {
    if (flag != CTF_STRICT_NO_DUP_ENUMERATORS || value < 0 || value > 1)
      return Error{ECTF_BADFLAG};
    Editor::of(dict).refuses_duplicate_enumerators = value;
    return 0;
  });
}

CTF_API int ctf_dict_get_flag(ctf_dict_t* handle, uint64_t flag) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    if (flag != CTF_STRICT_NO_DUP_ENUMERATORS)
      return Error{ECTF_BADFLAG};
    const Editor* editor = Editor::find(dict);
    return editor && editor->refuses_duplicate_enumerators;
  });
}

CTF_API ctf_id_t ctf_add_integer(ctf_dict_t* handle, uint32_t flag, const char* name,
                                 const ctf_encoding_t* encoding) {
  return add(handle, add_number, flag, Kind::integer, name, encoding);
}

CTF_API ctf_id_t ctf_add_float(ctf_dict_t* handle, uint32_t flag, const char* name,
                               const ctf_encoding_t* encoding) {
  return add(handle, add_number, flag, Kind::floating, name, encoding);
}

CTF_API ctf_id_t ctf_add_pointer(ctf_dict_t* handle, uint32_t flag, ctf_id_t target) {
  return add(handle, add_reference, flag, Kind::pointer, id_from_caller(target));
}

CTF_API ctf_id_t ctf_add_const(ctf_dict_t* handle, uint32_t flag, ctf_id_t target) {
  return add(handle, add_reference, flag, Kind::const_, id_from_caller(target));
}

CTF_API ctf_id_t ctf_add_volatile(ctf_dict_t* handle, uint32_t flag, ctf_id_t target) {
  return add(handle, add_reference, flag, Kind::volatile_, id_from_caller(target));
}

CTF_API ctf_id_t ctf_add_restrict(ctf_dict_t* handle, uint32_t flag, ctf_id_t target) {
  return add(handle, add_reference, flag, Kind::restrict_, id_from_caller(target));
}

CTF_API ctf_id_t ctf_add_typedef(ctf_dict_t* handle, uint32_t flag, const char* name,
                                 ctf_id_t target) {
  return add(handle, add_typedef, flag, name, id_from_caller(target));
}

CTF_API ctf_id_t ctf_add_array(ctf_dict_t* handle, uint32_t flag, const ctf_arinfo_t* info) {
  return add(handle, add_array, flag, info);
}

CTF_API ctf_id_t ctf_add_function(ctf_dict_t* handle, uint32_t flag, const ctf_funcinfo_t* info,
                                  const ctf_id_t* arguments) {
  return add(handle, add_function, flag, info, arguments);
}

CTF_API ctf_id_t ctf_add_slice(ctf_dict_t* handle, uint32_t flag, ctf_id_t base,
                               const ctf_encoding_t* encoding) {
  return add(handle, add_slice, flag, id_from_caller(base), encoding);
}

CTF_API ctf_id_t ctf_add_forward(ctf_dict_t* handle, uint32_t flag, const char* name,
                                 uint32_t kind) {
  return add(handle, add_forward, flag, name, kind);
}

CTF_API ctf_id_t ctf_add_unknown(ctf_dict_t* handle, uint32_t flag, const char* name) {
  return add(handle, add_unknown, flag, name);
}

CTF_API ctf_id_t ctf_add_struct(ctf_dict_t* handle, uint32_t flag, const char* name) {
  return add(handle, add_container, flag, name, Kind::structure, 0);
}

CTF_API ctf_id_t ctf_add_struct_sized(ctf_dict_t* handle, uint32_t flag, const char* name,
                                      size_t size) {
  return add(handle, add_container, flag, name, Kind::structure, size);
}

CTF_API ctf_id_t ctf_add_union(ctf_dict_t* handle, uint32_t flag, const char* name) {
  return add(handle, add_container, flag, name, Kind::union_, 0);
}

CTF_API ctf_id_t ctf_add_union_sized(ctf_dict_t* handle, uint32_t flag, const char* name,
                                     size_t size) {
  return add(handle, add_container, flag, name, Kind::union_, size);
}

CTF_API ctf_id_t ctf_add_enum(ctf_dict_t* handle, uint32_t flag, const char* name) {
  return add(handle, add_enum, flag, name);
}

CTF_API ctf_id_t ctf_add_enum_encoded(ctf_dict_t* handle, uint32_t flag, const char* name,
                                      const ctf_encoding_t* encoding) {
  return add(handle, add_enum_encoded, flag, name, encoding);
}

CTF_API ctf_id_t ctf_add_type(ctf_dict_t* handle, ctf_dict_t* source, ctf_id_t id) {
  return add(handle, [&](Dict& dict) {
    if (source)
      unwrap(source)->check_readable();
    return source ? copy_type(Editor::of(dict), *unwrap(source), id_from_caller(id))
                  : Error{EINVAL};
  });
}

CTF_API int ctf_set_array(ctf_dict_t* handle, ctf_id_t id, const ctf_arinfo_t* info) {
  return on_dict<int>(
      handle, [&](Dict& dict) { return zero_if(set_array(dict, id_from_caller(id), info)); });
}

CTF_API int ctf_add_member_offset(ctf_dict_t* handle, ctf_id_t container, const char* name,
                                  ctf_id_t type, unsigned long bit_offset) {
  return on_dict<int>(handle, [&](Dict& dict) {
    return zero_if(add_member(dict, id_from_caller(container), name, id_from_caller(type),
                              offset_if_given(bit_offset)));
  });
}

CTF_API int ctf_add_member(ctf_dict_t* handle, ctf_id_t container, const char* name,
                           ctf_id_t type) {
  return ctf_add_member_offset(handle, container, name, type, automatic);
}

CTF_API int ctf_add_member_encoded(ctf_dict_t* handle, ctf_id_t container, const char* name,
                                   ctf_id_t base, unsigned long bit_offset,
                                   const ctf_encoding_t encoding) {
  return on_dict<int>(handle, [&](Dict& dict) {
    return zero_if(edit(dict, add_bit_field, id_from_caller(container), name, id_from_caller(base),
                        offset_if_given(bit_offset), encoding));
  });
}

CTF_API int ctf_add_enumerator(ctf_dict_t* handle, ctf_id_t type, const char* name, int value) {
  return on_dict<int>(handle, [&](Dict& dict) {
    return zero_if(add_enumerator(dict, id_from_caller(type), name, value));
  });
}

CTF_API int ctf_add_variable(ctf_dict_t* handle, const char* name, ctf_id_t type) {
  return bind(handle, BindingKind::variable, name, type);
}

CTF_API int ctf_add_objt_sym(ctf_dict_t* handle, const char* name, ctf_id_t type) {
  return bind(handle, BindingKind::object, name, type);
}

CTF_API int ctf_add_func_sym(ctf_dict_t* handle, const char* name, ctf_id_t type) {
  return bind(handle, BindingKind::function, name, type);
}

CTF_API ctf_snapshot_id_t ctf_snapshot(ctf_dict_t* handle) {
  // If memory runs out, the number stays 0, which ctf_rollback refuses.
  ctf_snapshot_id_t id{handle ? unwrap(handle)->types().size() : 0, 0};
  on_dict<int>(handle, [&](Dict& dict) {
    id = Editor::of(dict).take_snapshot();
    return 0;
  });
  return id;
}

CTF_API int ctf_rollback(ctf_dict_t* handle, ctf_snapshot_id_t id) {
  return on_dict<int>(handle, [&](Dict& dict) { return zero_if(Editor::of(dict).roll_back(id)); });
}

CTF_API int ctf_update(ctf_dict_t* handle) {
  return on_dict<int>(handle, [&](Dict& dict) {
    Editor::of(dict).mark_update();
    return 0;
  });
}

CTF_API int ctf_discard(ctf_dict_t* handle) {
  return on_dict<int>(handle, [&](Dict& dict) {
    Editor::of(dict).discard();
    return 0;
  });
}
