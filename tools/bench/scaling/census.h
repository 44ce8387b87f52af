// Counts what a converter made, to see that it did the job that was timed.
#pragma once

#include "rows.h"

namespace scaling {

inline constexpr const char* form_names[] = {"annotated", "merged", "linked"};

/// Adds up `count` over the members of the archive.
template <class Count> int sum_over(ctf_archive_t* archive, Count count) {
  int sum = 0;
  ctf_next_t* it = nullptr;
  while (ctf_dict_t* dict = ctf_archive_next(archive, &it, nullptr, 0, nullptr))
    sum += count(Dict(dict));
  return sum;
}

using Census = int (*)(ctf_archive_t*);

inline int types_in(ctf_archive_t* archive) {
  return sum_over(archive, [](ctf_dict_t* dict) {
    int count = 0;
    for_each_type(dict, [&](ctf_id_t) { ++count; });
    return count;
  });
}

/// Members, enumerators and parameters.
inline int items_in(ctf_archive_t* archive) {
  return sum_over(archive, [](ctf_dict_t* dict) {
    int count = 0;
    for_each_type(dict, [&](ctf_id_t type) {
      const int kind = ctf_type_kind(dict, type);
      ctf_funcinfo_t function{};
      if (kind == CTF_K_STRUCT || kind == CTF_K_ENUM)
        count += must(ctf_member_count(dict, type));
      else if (kind == CTF_K_FUNCTION)
        must(ctf_func_type_info(dict, type, &function));
      count += static_cast<int>(function.ctc_argc);
    });
    return count;
  });
}

inline int symbols_in(ctf_archive_t* archive) {
  return sum_over(archive, [](ctf_dict_t* dict) {
    int count = 0;
    for (const int functions : {0, 1})
      count += count_steps([&](ctf_next_t** it) {
        const char* name = nullptr;
        return ctf_symbol_next(dict, it, &name, functions) != CTF_ERR;
      });
    return count;
  });
}

} // namespace scaling
