#pragma once

#include <ctf-dwarf.h>

namespace ctf::dwarf {

/// Throws a Failure, or returns an archive. `path` may be null.
ctf_archive_t* convert(int fd, const char* path, const ctf_dwarf_options_t& options);

} // namespace ctf::dwarf
