// The formats, as the library describes them. The tools have no list of their own.
#pragma once

#include <ctf-ext.h>
#include <vector>

namespace tools {

using Format = ctf_ext_format_info_t;

/// Indexed by CTF_EXT_FORMAT_*.
inline std::vector<const Format*> all_formats() {
  std::vector<const Format*> formats;
  while (const Format* format = ctf_ext_format_info(static_cast<int>(formats.size())))
    formats.push_back(format);
  return formats;
}

inline const Format& format_of(ctf_dict_t* dict) {
  return *ctf_ext_format_info(ctf_ext_format(dict));
}

inline bool is_btf(const Format& format) { return format.dialect == CTF_EXT_DIALECT_BTF; }
inline bool is_btf(ctf_dict_t* dict) { return ctf_ext_dialect(dict) == CTF_EXT_DIALECT_BTF; }

/// The choice of --from that is no CTF_EXT_FROM_ value.
inline constexpr int from_dwarf = -1;

/// What a value of --from chooses, as in a sentence.
inline const char* title_of_from(int from) {
  if (from == from_dwarf)
    return "usable DWARF";
  return from == CTF_EXT_FROM_CTF ? "CTF" : from == CTF_EXT_FROM_BTF ? "BTF" : "CTF or BTF";
}

inline const char* byte_order_name(ctf_dict_t* dict) {
  return ctf_ext_byte_order(dict) == CTF_EXT_ORDER_BIG ? "big" : "little";
}

inline int pointer_size(ctf_dict_t* dict) { return ctf_getmodel(dict) == CTF_MODEL_LP64 ? 8 : 4; }

} // namespace tools
