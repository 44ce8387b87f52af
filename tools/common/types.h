// Queries about one type, with their answers as values. On failure the error is on the dict.
#pragma once

#include <ctf-ext.h>
#include <optional>
#include <vector>

namespace tools {

/// A word for a CTF_K_ value. For tagged types it is the C keyword.
const char* kind_name(int kind);

inline bool is_tagged(int kind) {
  return kind == CTF_K_STRUCT || kind == CTF_K_UNION || kind == CTF_K_ENUM;
}

/// The kind behind any typedefs and qualifiers, or -1.
int resolved_kind(ctf_dict_t* dict, ctf_id_t type);

/// The bits that a member of some type occupies. They are all zero if they are not known.
struct Extent : ctf_ext_extent_t {
  bool is_known;
};

Extent extent_of(ctf_dict_t* dict, ctf_id_t type);

struct Signature {
  ctf_id_t returns;
  std::vector<ctf_id_t> arguments;
  bool is_variadic;
};

std::optional<Signature> signature_of(ctf_dict_t* dict, ctf_id_t type);

} // namespace tools
