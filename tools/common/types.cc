#include "types.h"

#include <utility>

namespace tools {

const char* kind_name(int kind) {
  static constexpr std::pair<int, const char*> names[] = {
      {CTF_K_INTEGER, "integer"},   {CTF_K_FLOAT, "float"},       {CTF_K_POINTER, "pointer"},
      {CTF_K_ARRAY, "array"},       {CTF_K_FUNCTION, "function"}, {CTF_K_STRUCT, "struct"},
      {CTF_K_UNION, "union"},       {CTF_K_ENUM, "enum"},         {CTF_K_FORWARD, "forward"},
      {CTF_K_TYPEDEF, "typedef"},   {CTF_K_VOLATILE, "volatile"}, {CTF_K_CONST, "const"},
      {CTF_K_RESTRICT, "restrict"}, {CTF_K_SLICE, "slice"},
  };
  for (const auto& [value, name] : names)
    if (value == kind)
      return name;
  return "unknown";
}

int resolved_kind(ctf_dict_t* dict, ctf_id_t type) {
  return ctf_type_kind(dict, ctf_type_resolve(dict, type));
}

Extent extent_of(ctf_dict_t* dict, ctf_id_t type) {
  ctf_ext_extent_t extent;
  return ctf_ext_type_extent(dict, type, &extent) == 0 ? Extent{extent, true} : Extent{};
}

std::optional<Signature> signature_of(ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  if (ctf_func_type_info(dict, type, &info) < 0)
    return std::nullopt;
  std::vector<ctf_id_t> arguments(info.ctc_argc);
  if (ctf_func_type_args(dict, type, info.ctc_argc, arguments.data()) < 0)
    return std::nullopt;
  return Signature{info.ctc_return, std::move(arguments), (info.ctc_flags & CTF_FUNC_VARARG) != 0};
}

} // namespace tools
