// Questions about one type or two, and going through all of a dict's.
#include "api/iterator.h"
#include "query/compare.h"
#include "query/declaration.h"
#include "query/layout.h"
#include "query/type_name.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

CTF_API int ctf_type_kind(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    return static_cast<int>(CTF_TRY(apparent_kind(type)));
  });
}

CTF_API int ctf_ext_type_kind_unsliced(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    return static_cast<int>(CTF_TRY(dict.find(asked_id(dict, id))).kind());
  });
}

CTF_API int ctf_type_kind_forwarded(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    if (type.kind() == Kind::forward)
      return static_cast<int>(type.record().forwarded_kind());
    return static_cast<int>(CTF_TRY(apparent_kind(type)));
  });
}

CTF_API ctf_id_t ctf_type_resolve(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    const TypeId asked = asked_id(dict, id);
    const TypeId resolved = CTF_TRY(resolve(dict, asked)).id();
    return resolved == asked ? id : resolved.value;
  });
}

CTF_API ctf_id_t ctf_type_reference(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    return widened(reference_of(type));
  });
}

namespace {

template <auto measure> [[gnu::noinline]] ssize_t measured(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<ssize_t>(handle, [&](const Dict& dict) -> Result<ssize_t> {
    const Type type = CTF_TRY(resolve(dict, asked_id(dict, id)));
    return narrowed<ssize_t>(CTF_TRY(measure(dict, type)));
  });
}

/// Most types are answered for without a call, so that no register need be saved.
std::optional<Type> own_type(ctf_dict_t* handle, ctf_id_t id) {
  if (const Dict* dict = unwrap(handle); dict && dict->owns(id_from_caller(id))) [[likely]]
    return dict->own(id_from_caller(id));
  return std::nullopt;
}

} // namespace

CTF_API ssize_t ctf_type_size(ctf_dict_t* handle, ctf_id_t id) {
  if (const std::optional<Type> type = own_type(handle, id); type && has_obvious_size(*type))
    return static_cast<ssize_t>(obvious_size(*type));
  return measured<size_of>(handle, id);
}

CTF_API ssize_t ctf_type_align(ctf_dict_t* handle, ctf_id_t id) {
  if (const std::optional<Type> type = own_type(handle, id); type && has_obvious_alignment(*type))
    return static_cast<ssize_t>(type->owner->pointer_size());
  return measured<alignment_of>(handle, id);
}

CTF_API int ctf_ext_type_extent(ctf_dict_t* handle, ctf_id_t id, ctf_ext_extent_t* extent) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(resolve(dict, asked_id(dict, id)));
    give(extent, CTF_TRY(extent_of(dict, type)));
    return 0;
  });
}

CTF_API int ctf_type_encoding(ctf_dict_t* handle, ctf_id_t id, ctf_encoding_t* encoding) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    give(encoding, CTF_TRY(encoding_of(dict, type)));
    return 0;
  });
}

CTF_API int ctf_array_info(ctf_dict_t* handle, ctf_id_t id, ctf_arinfo_t* info) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    if (type.kind() != Kind::array)
      return Error{ECTF_NOTARRAY};
    const Array array = type.record().array();
    give(info, ctf_arinfo_t{array.element.value, array.index.value, array.count});
    return 0;
  });
}

CTF_API int ctf_func_type_info(ctf_dict_t* handle, ctf_id_t id, ctf_funcinfo_t* info) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    give(info, function_info(CTF_TRY(resolve_function(dict, asked_id(dict, id)))));
    return 0;
  });
}

CTF_API int ctf_func_type_args(ctf_dict_t* handle, ctf_id_t id, uint32_t room,
                               ctf_id_t* arguments) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type function = CTF_TRY(resolve_function(dict, asked_id(dict, id)));
    const uint32_t count = arguments ? std::min(room, function_info(function).ctc_argc) : 0;
    for (uint32_t at = 0; at < count; ++at)
      arguments[at] = function.record().argument(at).value;
    return 0;
  });
}

CTF_API int ctf_type_cmp(ctf_dict_t* left, ctf_id_t left_id, ctf_dict_t* right, ctf_id_t right_id) {
  if (!left || !right)
    return -1;
  const int order = compare_types(*unwrap(left), id_from_caller(left_id), *unwrap(right),
                                  id_from_caller(right_id));
  // IDs too wide for any dict are still told apart.
  return order != 0 ? order : (left_id > right_id) - (left_id < right_id);
}

CTF_API int ctf_type_compat(ctf_dict_t* left, ctf_id_t left_id, ctf_dict_t* right,
                            ctf_id_t right_id) {
  if (id_from_caller(left_id) == impossible_id)
    return ctf_type_cmp(left, left_id, right, right_id) == 0;
  return right && on_dict<int>(left, [&](const Dict& dict) -> Result<int> {
                    return CTF_TRY(compatible(dict, asked_id(dict, left_id), *unwrap(right),
                                              asked_id(*unwrap(right), right_id)));
                  }) == 1;
}

CTF_API const char* ctf_type_name_raw(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<const char*>(handle, [&](const Dict& dict) -> Result<const char*> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    return type.owner->strings().find_unpredictable(type.record().name());
  });
}

CTF_API char* ctf_type_aname_raw(ctf_dict_t* handle, ctf_id_t id) {
  const char* name = ctf_type_name_raw(handle, id);
  return on_dict<char*>(handle, [&](const Dict&) { return name ? malloc_copy(name) : nullptr; });
}

CTF_API char* ctf_type_aname(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    Text name;
    CTF_TRY(append_type_name(dict, asked_id(dict, id), name));
    return malloc_copy(name.view());
  });
}

CTF_API ssize_t ctf_type_lname(ctf_dict_t* handle, ctf_id_t id, char* buffer, size_t room) {
  return on_dict<ssize_t>(handle, [&](const Dict& dict) -> Result<ssize_t> {
    Text name;
    CTF_TRY(append_type_name(dict, asked_id(dict, id), name));
    if (buffer && room > 0)
      buffer[name.view().copy(buffer, room - 1)] = '\0';
    if (name.size() >= room)
      dict.last_error().set(ECTF_NAMELEN);
    return static_cast<ssize_t>(name.size());
  });
}

CTF_API char* ctf_type_name(ctf_dict_t* handle, ctf_id_t id, char* buffer, size_t room) {
  const ssize_t length = ctf_type_lname(handle, id, buffer, room);
  return length >= 0 && static_cast<size_t>(length) < room ? buffer : nullptr;
}

CTF_API char* ctf_ext_type_declaration(ctf_dict_t* handle, ctf_id_t id, const char* name) {
  return on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    Text text;
    CTF_TRY(append_declaration(dict, asked_id(dict, id), name ? name : "", text));
    return malloc_copy(text.view());
  });
}

CTF_API ctf_id_t ctf_type_next(ctf_dict_t* handle, ctf_next_t** iterator, int* is_root,
                               int want_hidden) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    return iterate(iterator, Iteration::types, handle, [&](ctf_next& state) -> Result<ctf_id_t> {
      const std::span<const Record> records = dict.types().records();
      while (state.position < records.size()) {
        const Type type = dict.at(TypeIndex(state.position));
        // This can fail for lack of memory, and the step is then repeated.
        const bool is_root_type = type.is_root();
        ++state.position;
        // A record is fetched well ahead, so that reading where its name lies does not wait.
        if (constexpr size_t near = 4, far = 16; state.position + far < records.size()) {
          __builtin_prefetch(records[state.position + far].data());
          dict.strings().prefetch(records[state.position + near].name());
        }
        if (want_hidden ? type.is_listed() : is_root_type) {
          give(is_root, is_root_type);
          return ctf_id_t{type.id().value};
        }
      }
      return Error{ECTF_NEXT_END};
    });
  });
}

CTF_API int ctf_type_iter_all(ctf_dict_t* handle, ctf_type_all_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) {
    dict.check_readable();
    return until_stopped([&] { return dict.types().size(); },
                         [&](size_t index) {
                           const Type type = dict.at(TypeIndex(index));
                           return type.is_listed()
                                      ? call_back(visit, type.id().value, type.is_root(), argument)
                                      : 0;
                         });
  });
}

CTF_API int ctf_type_iter(ctf_dict_t* handle, ctf_type_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) {
    dict.check_readable();
    return until_stopped([&] { return dict.types().size(); },
                         [&](size_t index) {
                           const Type type = dict.at(TypeIndex(index));
                           return type.is_root() ? call_back(visit, type.id().value, argument) : 0;
                         });
  });
}
