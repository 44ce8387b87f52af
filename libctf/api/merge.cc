// Merging, and combining a converter's units.
#include "convert/merge.h"
#include "api/byte_order.h"
#include "api/guard.h"
#include "container/combined_archive.h"
#include "support/sized_struct.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

CTF_API ctf_dict_t* ctf_ext_merge(ctf_dict_t* const* handles, size_t count, int* error) {
  return with_error<ctf_dict_t*>(error, [&]() -> Result<ctf_dict_t*> {
    if (!handles || count == 0)
      return Error{EINVAL};
    std::vector<Dict*> dicts;
    for (ctf_dict_t* handle : std::span(handles, count)) {
      if (!handle)
        return Error{EINVAL};
      dicts.push_back(unwrap(handle));
    }
    return hand_over(merge(dicts));
  });
}

CTF_API ctf_id_t ctf_ext_merged_type(ctf_dict_t* handle, ctf_dict_t* source, ctf_id_t id) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& merged) -> Result<ctf_id_t> {
    if (!source)
      return Error{EINVAL};
    return widened(merged_type(merged, *unwrap(source), id_from_caller(id)));
  });
}

CTF_API ctf_archive_t* ctf_ext_arc_combine(const ctf_ext_program_t* given, int* error) {
  return opening(error, [&] {
    const ctf_ext_program_t program = or_fail(read_sized(given));
    return combine(program, or_fail(order_named(program.byte_order)));
  });
}
