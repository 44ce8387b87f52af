// Members and enumerators.
#include "api/iterator.h"

using namespace ctf;
using namespace ctf::api;

namespace {

/// The enum may have lost enumerators to a rollback since the last step.
Result<const char*> next_enumerator_of(const Dict& dict, TypeId id, size_t& position, int* value) {
  const Type type = CTF_TRY(dict.find(id));
  if (type.kind() != Kind::enumeration || position >= type.record().vlen())
    return Error{ECTF_NEXT_END};
  const Enumerator enumerator = type.record().enumerator(position++);
  give(value, enumerator.value);
  return type.owner->strings()[enumerator.name];
}

Result<int> ended(Error error) { return error.code == ECTF_NEXT_END ? Result<int>(0) : error; }

} // namespace

CTF_API int ctf_member_count(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(resolve(dict, asked_id(dict, id)));
    if (!is_tagged(type.kind()))
      return Error{ECTF_NOTSUE};
    return static_cast<int>(type.record().vlen());
  });
}

CTF_API int ctf_member_info(ctf_dict_t* handle, ctf_id_t id, const char* name,
                            ctf_membinfo_t* info) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    if (!name)
      return Error{EINVAL};
    const Member member = CTF_TRY(find_member(dict, asked_id(dict, id), name));
    give(info,
         ctf_membinfo_t{member.type.value, CTF_TRY(narrowed<unsigned long>(member.bit_offset))});
    return 0;
  });
}

CTF_API ssize_t ctf_member_next(ctf_dict_t* handle, ctf_id_t id, ctf_next_t** iterator,
                                const char** name, ctf_id_t* type, int flags) {
  return on_dict<ssize_t>(handle, [&](const Dict& dict) {
    const auto start = [&](ctf_next& state) -> Status {
      state.members.start(CTF_TRY(resolve_container(dict, asked_id(dict, id))));
      return Done{};
    };
    const auto step = [&](ctf_next& state) -> Result<ssize_t> {
      const NamedMember member = CTF_TRY(state.members.next(dict, flags & CTF_MN_RECURSE));
      give(name, member.name);
      give(type, member.type.value);
      return narrowed<ssize_t>(member.bit_offset);
    };
    return iterate(iterator, Iteration::members, handle, start, step);
  });
}

CTF_API int ctf_member_iter(ctf_dict_t* handle, ctf_id_t id, ctf_member_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    MemberCursor cursor;
    cursor.start(CTF_TRY(resolve_container(dict, asked_id(dict, id))));
    for (;;) {
      const Result<NamedMember> member = cursor.next(dict, false);
      if (!member)
        return ended(member.error());
      const unsigned long offset = CTF_TRY(narrowed<unsigned long>(member->bit_offset));
      if (const int stop = call_back(visit, member->name, member->type.value, offset, argument))
        return stop;
    }
  });
}

CTF_API int ctf_type_visit(ctf_dict_t* handle, ctf_id_t id, ctf_visit_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    MemberWalk walk(dict, [&](const NamedMember& member, unsigned depth) {
      return call_back(visit, member.name, depth == 0 ? id : member.type.value,
                       or_fail(narrowed<unsigned long>(member.bit_offset)), depth, argument);
    });
    return walk.walk({"", asked_id(dict, id), 0});
  });
}

CTF_API const char* ctf_enum_name(ctf_dict_t* handle, ctf_id_t id, int value) {
  return on_dict<const char*>(handle, [&](const Dict& dict) -> Result<const char*> {
    const Type type = CTF_TRY(resolve_enum(dict, asked_id(dict, id)));
    const std::optional<uint32_t> position = position_of_value(type, value);
    if (!position)
      return Error{ECTF_NOENUMNAM};
    return type.owner->strings()[type.record().enumerator(*position).name];
  });
}

CTF_API int ctf_enum_value(ctf_dict_t* handle, ctf_id_t id, const char* name, int* value) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type type = CTF_TRY(resolve_enum(dict, asked_id(dict, id)));
    if (!name)
      return Error{EINVAL};
    const std::optional<uint32_t> position = position_of(type, name);
    if (!position)
      return Error{ECTF_NOENUMNAM};
    give(value, type.record().enumerator(*position).value);
    return 0;
  });
}

CTF_API const char* ctf_enum_next(ctf_dict_t* handle, ctf_id_t id, ctf_next_t** iterator,
                                  int* value) {
  return on_dict<const char*>(handle, [&](const Dict& dict) {
    const auto start = [&](ctf_next& state) -> Status {
      state.type = CTF_TRY(resolve_enum(dict, asked_id(dict, id))).id();
      return Done{};
    };
    return iterate(iterator, Iteration::enumerators, handle, start, [&](ctf_next& state) {
      return next_enumerator_of(dict, state.type, state.position, value);
    });
  });
}

CTF_API int ctf_enum_iter(ctf_dict_t* handle, ctf_id_t id, ctf_enum_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const TypeId type = CTF_TRY(resolve_enum(dict, asked_id(dict, id))).id();
    for (size_t position = 0;;) {
      int value = 0;
      const Result<const char*> name = next_enumerator_of(dict, type, position, &value);
      if (!name)
        return ended(name.error());
      if (const int stop = call_back(visit, *name, value, argument))
        return stop;
    }
  });
}
