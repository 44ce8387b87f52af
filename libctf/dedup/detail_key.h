// How a class's key holds a detail: these bytes, and then the name with its NUL.
#pragma once

#include "model/details.h"

namespace ctf {

struct [[gnu::packed]] DetailKey {
  Subject subject;
  bool is_attribute;
  uint32_t item;
  uint64_t value;

  static DetailKey of(const Detail& detail) {
    return {detail.subject, detail.is_attribute, detail.item, detail.value};
  }
  Detail named(StringRef name) const { return {subject, {}, is_attribute, item, name, {}, value}; }
};

} // namespace ctf
