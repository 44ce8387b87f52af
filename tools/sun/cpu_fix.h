// illumos's struct cpu ends in a member cpu_m only in the files that are built for one machine.
#pragma once

#include "call.h"

#include <ctf-ext.h>

namespace tools {

/// The member that the other files are to be given. It may add a forward to the dict.
std::optional<ctf_ext_member_t> missing_cpu_member(const Call& call, ctf_dict_t* dict,
                                                   const char* path);

} // namespace tools
