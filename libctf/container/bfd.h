#pragma once

#include "container/archive.h"

namespace ctf {

/// Opens the .ctf section of a caller's BFD, or else `given` with that BFD's symbols. Null if
/// there is no such section. Nothing of the BFD is used afterwards.
std::unique_ptr<Archive> open_bfd(bfd* file, const ctf_sect_t* given);

} // namespace ctf
