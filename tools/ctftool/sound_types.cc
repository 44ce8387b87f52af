#include "sound_types.h"

#include "walks.h"

#include <unordered_map>

namespace ctftool {
namespace {

bool can_be_named(ctf_dict_t* dict, ctf_id_t type) {
  return Malloced<char>(ctf_type_aname(dict, type)) != nullptr;
}

bool has_size(ctf_dict_t* dict, ctf_id_t type) { return ctf_type_size(dict, type) >= 0; }

ctf_id_t element_or_target(ctf_dict_t* dict, ctf_id_t type) {
  ctf_arinfo_t array;
  return ctf_array_info(dict, type, &array) == 0 ? array.ctr_contents
                                                 : ctf_type_reference(dict, type);
}

ctf_id_t next_in_name(ctf_dict_t* dict, ctf_id_t type) {
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  if (ctf_funcinfo_t info; kind == CTF_K_FUNCTION && ctf_func_type_info(dict, type, &info) == 0)
    return info.ctc_return;
  return kind == CTF_K_TYPEDEF ? CTF_ERR : element_or_target(dict, type);
}

ctf_id_t next_in_size(ctf_dict_t* dict, ctf_id_t type) {
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  return kind == CTF_K_POINTER || kind == CTF_K_SLICE ? CTF_ERR : element_or_target(dict, type);
}

} // namespace

SoundTypes::SoundTypes(ctf_dict_t* dict, Query* query, Next* next) : dict_(dict), query_(query) {
  std::unordered_map<ctf_id_t, ctf_id_t> links;
  std::unordered_set<ctf_id_t> cited;
  for (const ListedType& type : types_of(dict))
    if (const ctf_id_t target = next(dict, type.id); target != CTF_ERR) {
      links[type.id] = target;
      cited.insert(target);
    }
  for (const auto& [first, second] : links)
    if (!cited.contains(first) && links.contains(second) && has(first))
      for (ctf_id_t type = first; links.contains(type) && known_.insert(type).second;)
        type = links.at(type);
}

SoundTypes SoundTypes::for_names(ctf_dict_t* dict) { return {dict, can_be_named, next_in_name}; }

SoundTypes SoundTypes::for_sizes(ctf_dict_t* dict) { return {dict, has_size, next_in_size}; }

} // namespace ctftool
