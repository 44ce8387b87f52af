// Every format that the library reads and writes. Nothing outside formats/ knows one by name.
#pragma once

#include "query/tags.h"
#include "read/format_reader.h"
#include "write/write.h"

#include <ctf-ext.h>

namespace ctf {

struct Format {
  ctf_ext_format_info_t info;
  const FormatReader* reader;
  const FormatWriter* writer;
};

/// By their CTF_EXT_FORMAT_ numbers. An ELF file's sections are tried in this order.
std::span<const Format> all_formats();

/// That of created dicts, and of all that GNU's own calls write.
inline const Format& default_format() { return all_formats().front(); }

/// That of dicts which are made with annotations.
FormatStamp annotated_stamp();

/// `from` is a CTF_EXT_FROM_ value.
inline bool is_wanted(const Format& format, int from) {
  return from == CTF_EXT_FROM_ANY || from == format.info.from ||
         (from == CTF_EXT_FROM_SUN && format.info.dialect == CTF_EXT_DIALECT_SUN);
}

const TagSpelling& tag_spelling();

/// What ctf_getdatasect gives for a dict that has no file: a blank header.
ctf_sect_t section_of_created_dict();

inline const Format& format_of(const Dict& dict) {
  return all_formats()[dict.stored_form().format_number];
}

/// The first format whose reader recognises the bytes, or null.
const Format* recognise_format(Bytes start);

} // namespace ctf
