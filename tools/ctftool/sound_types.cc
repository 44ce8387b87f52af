#include "sound_types.h"

#include "walks.h"

namespace tools {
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
  constexpr size_t nowhere = SIZE_MAX;
  std::vector<size_t> links;
  for (const ListedType& type : types_of(dict)) {
    if (links.empty())
      first_ = type.id;
    links.resize(type.id - first_, nowhere);
    links.push_back(next(dict, type.id) - first_);
  }
  const size_t count = links.size();
  known_.resize(count);
  std::vector<bool> is_cited(count);
  for (const size_t target : links)
    if (target < count)
      is_cited[target] = true;
  for (size_t head = 0; head < count; ++head)
    if (!is_cited[head] && links[head] < count && has(first_ + head))
      for (size_t at = head; at < count && !known_[at]; at = links[at])
        known_[at] = true;
}

SoundTypes SoundTypes::for_names(ctf_dict_t* dict) { return {dict, can_be_named, next_in_name}; }

SoundTypes SoundTypes::for_sizes(ctf_dict_t* dict) { return {dict, has_size, next_in_size}; }

} // namespace tools
