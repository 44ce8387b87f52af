// The true bounds of arrays.
#include "query/arrays.h"

#include "api/guard.h"
#include "edit/renest.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

static_assert(static_cast<int>(ArrayOrder::outermost_first) == CTF_EXT_ARRAYS_OUTERMOST_FIRST &&
              static_cast<int>(ArrayOrder::inside_out) == CTF_EXT_ARRAYS_INSIDE_OUT &&
              static_cast<int>(ArrayOrder::unknown) == CTF_EXT_ARRAYS_UNKNOWN);

CTF_API int ctf_ext_array_order(ctf_dict_t* handle) {
  return on_dict<int>(
      handle, [](const Dict& dict) { return static_cast<int>(dict.traits().arrays.order); });
}

CTF_API int ctf_ext_array_bounds(ctf_dict_t* handle, ctf_id_t id, ctf_arinfo_t* bounds,
                                 size_t room) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    if (!bounds && room > 0)
      return Error{EINVAL};
    const Type type = CTF_TRY(dict.find(id_from_caller(id)));
    if (type.kind() != Kind::array)
      return Error{ECTF_NOTARRAY};
    std::vector<Array> levels;
    CTF_TRY(list_declared_levels(dict, type, levels));
    for (size_t at = 0; at < room && at < levels.size(); ++at)
      bounds[at] = {levels[at].element.value, levels[at].index.value, levels[at].count};
    return static_cast<int>(levels.size());
  });
}

CTF_API ctf_dict_t* ctf_ext_renest_arrays(ctf_dict_t* handle) {
  return on_dict<ctf_dict_t*>(handle, [](Dict& dict) { return hand_over(renested(dict)); });
}
