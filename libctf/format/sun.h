// The CTF of illumos, Solaris and the BSDs. It has no variables, CU name, indexes or slices, and
// its function section holds whole signatures: an info word, the return type, the arguments.
#pragma once

#include "format/dialect.h"

namespace ctf::sun {

inline constexpr HeaderFormat header{
    .has_cu_name = false, .has_indexes = false, .has_variables = false};

inline constexpr Dialect v2{
    sun_magic,
    2,
    CTF_F_COMPRESS,
    narrow_parent_max,
    header,
    {.narrow = true, .member_type_first = true, .pads_arguments = true, .has_slices = false}};
/// FreeBSD's.
inline constexpr Dialect v3{
    sun_magic,
    3,
    CTF_F_COMPRESS,
    wide_parent_max,
    header,
    {.narrow = false, .member_type_first = true, .pads_arguments = false, .has_slices = false}};

inline constexpr uint8_t macos_version = 4;
inline constexpr char section_name[] = ".SUNW_ctf";

} // namespace ctf::sun
