// The one call into libctf-dwarf. A build without that library compiles no_dwarf.cc for it.
#pragma once

#include "handles.h"
#include "report.h"

#include <ctf-dwarf.h>

namespace tools {

enum class DwarfForm : size_t {
  annotated = CTF_DWARF_ANNOTATED,
  merged = CTF_DWARF_MERGED,
  linked = CTF_DWARF_LINKED,
  separated = CTF_DWARF_SEPARATED,
};

/// Why this build reads no DWARF, or null if it does.
extern const char* const dwarf_obstacle;

/// As ctf_dwarf_fdopen.
Archive convert_dwarf(int descriptor, const char* path, DwarfForm form, LateProgress& progress,
                      int& code);

} // namespace tools
