// Opening the types that a file has already. Each function passes on the opener's warnings.
#pragma once

#include "elf_file.h"
#include "walks.h"

namespace tools {

inline bool is_sun(ctf_dict_t* dict) { return ctf_ext_dialect(dict) == CTF_EXT_DIALECT_SUN; }

struct OpenedDicts {
  /// It owns the names.
  Archive archive;
  std::vector<NamedDict> members;
};

/// A file's Sun CTF: one dict, several if a linker has joined them, or none.
OpenedDicts sun_dicts_in(const ElfFile& file);

/// The first dict of a file that must have Sun's CTF.
Dict open_sun_dict(const char* path);

/// That, if the file has any. Otherwise all of its GNU CTF or BTF, which it must have.
OpenedDicts open_any_dicts(const char* path);

} // namespace tools
