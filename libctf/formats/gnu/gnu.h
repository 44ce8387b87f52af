// GNU CTF. Its version bytes run one ahead of its names: byte 4 is "format v3".
#pragma once

#include "formats/ctf/dialect.h"
#include "read/format_reader.h"
#include "write/write.h"

namespace ctf::gnu {

extern const FormatReader reader;
/// Of version 3.
extern const FormatWriter writer;

/// See remark.h. GNU 2.40 refuses a dict that has CTF_F_ARRNELEMS.
inline constexpr std::string_view outermost_first_remark = "libctf: arrays nest outermost first";
inline constexpr std::string_view inside_out_remark = "libctf: arrays nest innermost first";

inline constexpr HeaderFormat short_header{
    .has_cu_name = false, .has_indexes = false, .has_variables = true, .symbol_offset_mask = 2};
inline constexpr HeaderFormat long_header{
    .has_cu_name = true, .has_indexes = true, .has_variables = true, .symbol_offset_mask = 2};
inline constexpr RecordFormat narrow_records{.narrow = true,
                                             .member_type_first = true,
                                             .pads_arguments = true,
                                             .last_kind = Kind::restrict_};
inline constexpr RecordFormat wide_records{
    .narrow = false, .member_type_first = false, .pads_arguments = true, .last_kind = Kind::slice};

inline constexpr Dialect v1{CTF_MAGIC,  CTF_VERSION_1, CTF_F_MAX,
                            narrow_ids, short_header,  narrow_records};
inline constexpr Dialect v1_upgraded{
    CTF_MAGIC, CTF_VERSION_1_UPGRADED_3, CTF_F_MAX, narrow_ids, short_header, wide_records};
inline constexpr Dialect v2{CTF_MAGIC, CTF_VERSION_2, CTF_F_MAX,
                            wide_ids,  short_header,  wide_records};
inline constexpr Dialect v3{CTF_MAGIC, CTF_VERSION_3, CTF_F_MAX,
                            wide_ids,  long_header,   wide_records};

inline constexpr ctf_header_t blank_header = [] {
  ctf_header_t header{};
  header.cth_preamble = {v3.magic, v3.version, 0};
  return header;
}();

} // namespace ctf::gnu
