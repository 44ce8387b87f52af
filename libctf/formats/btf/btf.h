// The Linux kernel's BTF.
//
//   file.h, entry.h   the header and the records as they are stored
//   read.cc           opening, through decode.h and details.h; split.h for a child
//   write.cc          writing, through part.h, lower.h and plan.h
#pragma once

#include "query/tags.h"
#include "read/format_reader.h"
#include "write/write.h"

namespace ctf::btf {

extern const FormatReader reader;
extern const FormatWriter writer;

inline constexpr const char* dependent_sections[] = {".BTF.ext", ".BTF_ids", nullptr};
inline constexpr TagSpelling tag_spelling{"btf_decl_tag", "btf_type_tag"};

} // namespace ctf::btf
