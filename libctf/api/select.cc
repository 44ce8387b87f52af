// Searching, comparing, and keeping a part.
#include "api/guard.h"
#include "convert/merge.h"
#include "diff/diff.h"
#include "link/linker.h"
#include "search/search.h"
#include "support/sized_struct.h"
#include "survey/reduce.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

void reduce_inputs(const ctf_ext_selection_t& wanted, std::span<InputGroup> groups) {
  std::vector<Dict*> dicts;
  for (const InputGroup& group : groups)
    for (const LinkInput& input : group.dicts)
      dicts.push_back(input.dict.get());
  survey::Selection selection(wanted, dicts);
  std::vector<DictRef> copies = survey::reduce(selection, dicts);
  for (size_t at = 0; InputGroup & group : groups)
    for (LinkInput& input : group.dicts)
      input.dict = std::move(copies[at++]);
}

} // namespace

CTF_API int ctf_ext_search(const ctf_ext_selection_t* wanted, const ctf_ext_query_t* query,
                           ctf_ext_item_f* visit, void* argument, int* error) {
  return with_error<int>(error, [&]() -> Result<int> {
    if (!visit)
      return Error{EINVAL};
    survey::Selection selection(CTF_TRY(read_sized(wanted)));
    return search::find_items(
        selection, CTF_TRY(read_sized(query)),
        [&](const ctf_ext_item_t& item) { return call_back(visit, &item, argument); });
  });
}

CTF_API int ctf_ext_diff(const ctf_ext_selection_t* before, const ctf_ext_selection_t* after,
                         const ctf_ext_diff_options_t* options, ctf_ext_cause_f* visit,
                         void* argument, int* error) {
  return with_error<int>(error, [&]() -> Result<int> {
    if (!visit)
      return Error{EINVAL};
    survey::Selection first(CTF_TRY(read_sized(before)));
    survey::Selection second(CTF_TRY(read_sized(after)));
    return diff::find_causes(
        first, second, CTF_TRY(read_sized(options)),
        [&](const ctf_ext_cause_t& cause) { return call_back(visit, &cause, argument); });
  });
}

CTF_API ctf_dict_t* ctf_ext_merge_selection(const ctf_ext_selection_t* wanted, int* error) {
  return with_error<ctf_dict_t*>(error, [&]() -> Result<ctf_dict_t*> {
    survey::Selection selection(CTF_TRY(read_sized(wanted)));
    const std::vector<DictRef> copies = survey::reduce(selection, selection.dicts());
    std::vector<Dict*> dicts;
    dicts.reserve(copies.size());
    for (const DictRef& copy : copies)
      dicts.push_back(copy.get());
    return hand_over(merge(dicts));
  });
}

CTF_API int ctf_ext_link_set_selection(ctf_dict_t* handle, const ctf_ext_selection_t* given) {
  return on_dict<int>(handle, [&](Dict& dict) -> Result<int> {
    const ctf_ext_selection_t wanted = CTF_TRY(read_sized(given));
    if (!given || wanted.dict_count != 0)
      return Error{EINVAL};
    const survey::Selection checked(wanted, {});
    return zero_if(Linker::of(dict).set_narrowing(
        [wanted](std::span<InputGroup> groups) { reduce_inputs(wanted, groups); }));
  });
}
