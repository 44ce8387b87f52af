#pragma once

#include "model/dict.h"

namespace ctf {

inline size_t label_count(const Dict& dict) { return dict.labels().types.size(); }

/// The label's name, and the last type that it covers.
inline Result<Binding> label_at(const Dict& dict, size_t position) {
  const char* name = dict.strings().find(dict.labels().names[position]);
  if (!name) {
    dict.messages().error("label section, offset 0x%zx: name lies outside the strings",
                          position * sizeof(ctf_lblent_t));
    return Error{ECTF_CORRUPT};
  }
  return Binding{name, dict.labels().types[position]};
}

} // namespace ctf
