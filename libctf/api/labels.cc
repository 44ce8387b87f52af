// Labels.
#include "query/labels.h"

#include "api/iterator.h"

using namespace ctf;
using namespace ctf::api;

namespace {

Result<size_t> count_labels(const Dict& dict) {
  const size_t count = label_count(dict);
  if (count == 0)
    return Error{ECTF_NOLABELDATA};
  return count;
}

} // namespace

CTF_API const char* ctf_label_topmost(ctf_dict_t* handle) {
  return on_dict<const char*>(handle, [&](const Dict& dict) -> Result<const char*> {
    const size_t count = CTF_TRY(count_labels(dict));
    return CTF_TRY(label_at(dict, count - 1)).name;
  });
}

CTF_API int ctf_label_info(ctf_dict_t* handle, const char* name, ctf_lblinfo_t* info) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const size_t count = CTF_TRY(count_labels(dict));
    if (!name)
      return Error{EINVAL};
    const auto& [ordinals, readable] = dict.indexes().labels();
    const uint32_t ordinal = ordinals.find(name);
    if (ordinal == 0 && readable == count)
      return Error{ECTF_NOLABEL};
    // A label whose name cannot be read might be the one, and gives the error.
    const Binding label = CTF_TRY(label_at(dict, ordinal != 0 ? ordinal - 1 : readable));
    give(info, ctf_lblinfo_t{label.type.value});
    return 0;
  });
}

CTF_API int ctf_label_iter(ctf_dict_t* handle, ctf_label_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const size_t count = CTF_TRY(count_labels(dict));
    return until_stopped([&] { return count; },
                         [&](size_t index) {
                           const Binding label = or_fail(label_at(dict, index));
                           const ctf_lblinfo_t info{label.type.value};
                           return call_back(visit, label.name, &info, argument);
                         });
  });
}

CTF_API int ctf_label_next(ctf_dict_t* handle, ctf_next_t** iterator, const char** name) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    return iterate(iterator, Iteration::labels, handle, [&](ctf_next& state) -> Result<int> {
      if (state.position >= label_count(dict))
        return Error{ECTF_NEXT_END};
      give(name, CTF_TRY(label_at(dict, state.position++)).name);
      return 0;
    });
  });
}
