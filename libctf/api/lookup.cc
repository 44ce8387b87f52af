// Finding types by their names and those of enumerators.
#include "query/lookup.h"

#include "api/iterator.h"

using namespace ctf;
using namespace ctf::api;

CTF_API ctf_id_t ctf_lookup_by_name(ctf_dict_t* handle, const char* name) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    return name ? widened(lookup_by_name(dict, name)) : Error{EINVAL};
  });
}

CTF_API ctf_id_t ctf_type_pointer(ctf_dict_t* handle, ctf_id_t id) {
  return on_dict<ctf_id_t>(
      handle, [&](const Dict& dict) { return widened(pointer_to(dict, asked_id(dict, id))); });
}

CTF_API ctf_id_t ctf_lookup_enumerator(ctf_dict_t* handle, const char* name, int64_t* value) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    if (!name)
      return Error{EINVAL};
    const EnumeratorMatch match = CTF_TRY(lookup_enumerator(dict, name));
    give(value, match.value);
    return match.type.value;
  });
}

CTF_API ctf_id_t ctf_lookup_enumerator_next(ctf_dict_t* handle, const char* name,
                                            ctf_next_t** iterator, int64_t* value) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    const auto step = [&](ctf_next& state) -> Result<ctf_id_t> {
      TypeIndex from(state.position);
      const std::optional<EnumeratorMatch> match = next_enumerator(dict, name, from);
      state.position = from.value;
      if (!match)
        return Error{ECTF_NEXT_END};
      give(value, match->value);
      return match->type.value;
    };
    return name ? iterate(iterator, Iteration::enumerator_matches, handle, step) : Error{EINVAL};
  });
}
