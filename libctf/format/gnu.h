// GNU CTF. Its version bytes run one ahead of its names: byte 4 is "format v3".
#pragma once

#include "format/dialect.h"

namespace ctf::gnu {

inline constexpr uint8_t flags = CTF_F_MAX;
inline constexpr HeaderFormat short_header{
    .has_cu_name = false, .has_indexes = false, .has_variables = true};
inline constexpr HeaderFormat long_header{
    .has_cu_name = true, .has_indexes = true, .has_variables = true};
inline constexpr RecordFormat narrow_records{
    .narrow = true, .member_type_first = true, .pads_arguments = true, .has_slices = false};
inline constexpr RecordFormat wide_records{
    .narrow = false, .member_type_first = false, .pads_arguments = true, .has_slices = true};

inline constexpr Dialect v1{CTF_MAGIC,         CTF_VERSION_1, flags,
                            narrow_parent_max, short_header,  narrow_records};
inline constexpr Dialect v1_upgraded{
    CTF_MAGIC, CTF_VERSION_1_UPGRADED_3, flags, narrow_parent_max, short_header, wide_records};
inline constexpr Dialect v2{CTF_MAGIC,       CTF_VERSION_2, flags,
                            wide_parent_max, short_header,  wide_records};
inline constexpr Dialect v3{CTF_MAGIC,       CTF_VERSION_3, flags,
                            wide_parent_max, long_header,   wide_records};

} // namespace ctf::gnu
