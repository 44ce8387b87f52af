#pragma once

#include "container/archive.h"

#include <ctf-ext.h>

namespace ctf {

/// The archive of a converter's units. It uses nothing of the description.
std::unique_ptr<Archive> combine(const ctf_ext_program_t& program, endian order);

} // namespace ctf
