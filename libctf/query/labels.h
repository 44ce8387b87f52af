#pragma once

#include "model/dict.h"

namespace ctf {

inline size_t label_count(const Dict& dict) {
  return dict.sections[label_section].size() / sizeof(ctf_lblent_t);
}

/// The label's name, and the last type that it covers.
inline Result<Binding> label_at(const Dict& dict, size_t index) {
  const size_t offset = index * sizeof(ctf_lblent_t);
  const auto entry = load<ctf_lblent_t>(&dict.sections[label_section][offset]);
  const char* name = dict.strings.find(entry.ctl_label);
  if (!name) {
    dict.messages.error("label section, offset 0x%zx: name lies outside the strings", offset);
    return Error{ECTF_CORRUPT};
  }
  return Binding{name, entry.ctl_type};
}

} // namespace ctf
