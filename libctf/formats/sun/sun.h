// The CTF of illumos, Solaris and the BSDs. It has no variables, CU name, indexes or slices, and
// its function section holds whole signatures: an info word, the return type, the arguments.
#pragma once

#include "formats/ctf/dialect.h"
#include "read/format_reader.h"
#include "write/write.h"

namespace ctf::sun {

extern const FormatReader reader;
extern const FormatWriter v2_writer;
extern const FormatWriter v3_writer;

inline constexpr uint16_t magic = 0xcff1;
inline constexpr HeaderFormat header_format{
    .has_cu_name = false, .has_indexes = false, .has_variables = false, .symbol_offset_mask = 1};

inline constexpr Dialect v2{magic,
                            2,
                            CTF_F_COMPRESS,
                            narrow_ids,
                            header_format,
                            {.narrow = true,
                             .member_type_first = true,
                             .pads_arguments = true,
                             .last_kind = Kind::restrict_}};
/// FreeBSD's.
inline constexpr Dialect v3{magic,
                            3,
                            CTF_F_COMPRESS,
                            wide_ids,
                            header_format,
                            {.narrow = false,
                             .member_type_first = true,
                             .pads_arguments = false,
                             .last_kind = Kind::restrict_}};

/// A child and its parent are separate files, each with a symbol table of its own.
inline constexpr Traits family_traits{
    .names_repeat = true,
    .has_integer_bit_fields = true,
    .has_empty_forwards = true,
    .needs_parent_of_same_width = true,
    .symbols = {.has_entry_for_each = true, .shares_table_with_parent = false}};

/// See remark.h. SymbolTable::checksum follows, in decimal.
inline constexpr std::string_view checksum_remark = "libctf: symbol table ";

Draft lower(const Dict& dict, const WriteRequest& request, const Dialect& dialect);

} // namespace ctf::sun
