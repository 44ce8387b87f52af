// What a file says beyond the records of its types.
#include "api/iterator.h"
#include "formats/table.h"
#include "query/declaration.h"
#include "query/details.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

long position_for_caller(const Detail& detail) { return static_cast<int32_t>(detail.item); }

/// One step through the details that `choose(type)` gives. `yield(type, detail)` makes the answer.
template <class R, class Choose, class Yield>
R next_detail(ctf_dict_t* handle, ctf_id_t id, ctf_next_t** iterator, Iteration iteration,
              Choose choose, Yield yield) {
  return on_dict<R>(handle, [&](const Dict& dict) {
    const auto start = [&](ctf_next& state) -> Status {
      state.type = asked_id(dict, id);
      CTF_TRY(choose(CTF_TRY(dict.find(state.type))));
      return Done{};
    };
    return iterate(iterator, iteration, handle, start, [&](ctf_next& state) -> Result<R> {
      const Type type = CTF_TRY(dict.find(state.type));
      const DetailList details = CTF_TRY(choose(type));
      if (state.position >= details.size())
        return Error{ECTF_NEXT_END};
      return yield(type, details[state.position++]);
    });
  });
}

} // namespace

CTF_API ctf_id_t ctf_ext_type_file_id(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    const Type type = CTF_TRY(dict.find(asked_id(dict, id)));
    const FileIds ids = type.owner->stored_form().ids;
    return ctf_id_t{type.index.value < ids.count ? ids.first + type.index.value : 0};
  });
}

CTF_API ctf_id_t ctf_ext_lookup_by_file_id(ctf_dict_t* handle, ctf_id_t file_id) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    for (const Dict* scope : {&dict, dict.parent()})
      if (const FileIds ids = scope ? scope->stored_form().ids : FileIds();
          file_id >= ids.first && file_id - ids.first < ids.count)
        return ctf_id_t{scope->ids().id_at(TypeIndex(file_id - ids.first)).value};
    return Error{ECTF_BADID};
  });
}

CTF_API int ctf_ext_parent_is_outline(ctf_dict_t* handle) {
  return on_dict<int>(
      handle, [](const Dict& dict) { return dict.parent() && dict.parent() == dict.outline(); });
}

CTF_API int ctf_ext_annotation_info(ctf_dict_t* handle, ctf_id_t id, ctf_ext_annotation_t* info) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type found = CTF_TRY(find_annotation(dict, asked_id(dict, id)));
    const Detail& head = found.annotation();
    give(info, ctf_ext_annotation_t{static_cast<int>(head.role), found.owner->strings()[head.name],
                                    head.type.value, position_for_caller(head), head.is_attribute,
                                    head.role == Role::section ? head.value : 0});
    return 0;
  });
}

CTF_API ctf_id_t ctf_ext_type_kind_next(ctf_dict_t* handle, ctf_next_t** iterator, int kind) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    const auto step = [&](ctf_next& state) -> Result<ctf_id_t> {
      for (; dict.is_annotated() && state.position < dict.types().size(); ++state.position)
        if (const Type type = dict.at(TypeIndex(state.position));
            type.is_annotation() && (kind == static_cast<int>(type.annotation().role) || !kind)) {
          ++state.position;
          return ctf_id_t{type.id().value};
        }
      return Error{ECTF_NEXT_END};
    };
    return iterate(iterator, Iteration::annotations, handle, step);
  });
}

CTF_API ctf_id_t ctf_ext_lookup_by_kind(ctf_dict_t* handle, int kind, const char* name) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    if (!name)
      return Error{EINVAL};
    for (const Dict* scope : {&dict, dict.parent()})
      if (scope && scope->is_annotated() && std::in_range<uint8_t>(kind))
        if (const auto index = scope->indexes().details().find_annotation(Role(kind), name))
          return ctf_id_t{scope->ids().id_at(*index).value};
    return Error{ECTF_NOTYPE};
  });
}

CTF_API int ctf_ext_type_linkage(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Detail& head = CTF_TRY(find_annotation(dict, asked_id(dict, id))).annotation();
    if (!head.declares())
      return Error{ECTF_NOTYPEDAT};
    return narrowed<int>(head.value);
  });
}

CTF_API int ctf_ext_func_arg_names(ctf_dict_t* handle, ctf_id_t id, uint32_t room,
                                   const char** names) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type asked = CTF_TRY(dict.find(asked_id(dict, id)));
    const bool is_declaration = asked.is_annotation() && asked.annotation().role == Role::function;
    if (asked.is_annotation() && !is_declaration)
      return Error{ECTF_NOTFUNC};
    const Type function =
        CTF_TRY(resolve_function(dict, is_declaration ? asked.annotation().type : asked.id()));
    const uint32_t count = names ? std::min(room, function_info(function).ctc_argc) : 0;
    for (uint32_t at = 0; at < count; ++at)
      names[at] = parameter_name(function, at);
    return 0;
  });
}

CTF_API int ctf_ext_enum_unsigned(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    return !WholeEnumerators(CTF_TRY(resolve_enum(dict, asked_id(dict, id)))).is_signed();
  });
}

CTF_API const char* ctf_ext_enum_next(ctf_dict_t* handle, ctf_id_t id, ctf_next_t** iterator,
                                      int64_t* value) {
  return on_dict<const char*>(handle, [&](const Dict& dict) {
    const auto start = [&](ctf_next& state) -> Status {
      state.type = CTF_TRY(resolve_enum(dict, asked_id(dict, id))).id();
      return Done{};
    };
    const auto step = [&](ctf_next& state) -> Result<const char*> {
      // A rollback may have put another type in its place.
      const Type type = CTF_TRY(dict.find(state.type));
      const WholeEnumerators all(type);
      if (type.kind() != Kind::enumeration || state.position >= all.size())
        return Error{ECTF_NEXT_END};
      const WholeEnumerator next = all[state.position++];
      give(value, next.value);
      return next.name;
    };
    return iterate(iterator, Iteration::whole_enumerators, handle, start, step);
  });
}

CTF_API int ctf_ext_enum_value(ctf_dict_t* handle, ctf_id_t id, const char* name, int64_t* value) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(resolve_enum(dict, asked_id(dict, id)));
    if (!name)
      return Error{EINVAL};
    const std::optional<int64_t> found = WholeEnumerators(type).value_of(name);
    if (!found)
      return Error{ECTF_NOENUMNAM};
    give(value, *found);
    return 0;
  });
}

CTF_API const char* ctf_ext_tag_next(ctf_dict_t* handle, ctf_id_t id, ctf_next_t** iterator,
                                     ctf_ext_tag_t* tag) {
  const auto tags_of = [](Type type) -> Result<DetailList> {
    const DetailList last = type.details().about(Subject::declaration_tag);
    return DetailList(type.details().about(Subject::type_tag).data(), last.data() + last.size());
  };
  return next_detail<const char*>(
      handle, id, iterator, Iteration::tags, tags_of, [&](Type type, const Detail& found) {
        give(tag, ctf_ext_tag_t{found.subject == Subject::type_tag ? CTF_EXT_K_TYPE_TAG
                                                                   : CTF_EXT_K_DECL_TAG,
                                position_for_caller(found), found.is_attribute});
        return type.owner->strings()[found.name];
      });
}

CTF_API char* ctf_ext_tag_attribute(ctf_dict_t* handle, const char* text,
                                    const ctf_ext_tag_t* tag) {
  return on_dict<char*>(handle, [&](const Dict&) -> Result<char*> {
    if (!text || !tag)
      return Error{EINVAL};
    Text attribute;
    append_tag(tag->kind == CTF_EXT_K_TYPE_TAG ? tag_spelling().type : tag_spelling().declaration,
               text, tag->is_attribute, attribute);
    return malloc_copy(attribute.view());
  });
}

CTF_API ctf_id_t ctf_ext_datasec_var_next(ctf_dict_t* handle, ctf_id_t id, ctf_next_t** iterator,
                                          size_t* size, size_t* offset) {
  const auto entries_in = [](Type type) -> Result<DetailList> {
    if (!type.is_annotation() || type.annotation().role != Role::section)
      return Error{ECTF_NOTYPEDAT};
    return type.details().about(Subject::entry);
  };
  return next_detail<ctf_id_t>(handle, id, iterator, Iteration::section_entries, entries_in,
                               [&](Type, const Detail& entry) {
                                 give(size, entry.size());
                                 give(offset, entry.offset());
                                 return ctf_id_t{entry.type.value};
                               });
}

CTF_API char* ctf_ext_annotated_declaration(ctf_dict_t* handle, ctf_id_t id, const char* name) {
  return on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    Text text;
    CTF_TRY(append_declaration(dict, asked_id(dict, id), name ? name : "", text, &tag_spelling()));
    return malloc_copy(text.view());
  });
}
