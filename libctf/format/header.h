// A dict's header, in a form that holds that of any dialect.
#pragma once

#include "support/bytes.h"

#include <ctf.h>

#include <array>

namespace ctf {

/// The sections of a dict's body, in file order.
enum Section : unsigned {
  label_section,
  object_section,
  function_section,
  object_index_section,
  function_index_section,
  variable_section,
  type_section,
  string_section,
  section_count
};

struct Header {
  uint16_t magic = CTF_MAGIC;
  uint8_t version = CTF_VERSION;
  uint8_t flags = 0;
  endian order = endian::native;
  uint32_t parent_label = 0;
  uint32_t parent_name = 0;
  uint32_t cu_name = 0;
  /// Where each section starts in the body, then where the body ends. A section that the
  /// dialect lacks is empty.
  std::array<uint64_t, section_count + 1> offsets{};

  uint64_t body_size() const { return offsets[section_count]; }
  uint64_t size_of(unsigned section) const { return offsets[section + 1] - offsets[section]; }
  Bytes slice(Bytes body, unsigned section) const {
    return body.subspan(offsets[section], size_of(section));
  }
};

/// Which of the optional fields a header has on disk.
struct HeaderFormat {
  bool has_cu_name;
  bool has_indexes;
  bool has_variables;

  constexpr bool has(unsigned section) const {
    if (section == object_index_section || section == function_index_section)
      return has_indexes;
    return section != variable_section || has_variables;
  }
  constexpr size_t size() const {
    return 36 + (has_cu_name ? 4 : 0) + (has_indexes ? 8 : 0) + (has_variables ? 4 : 0);
  }
};

} // namespace ctf
