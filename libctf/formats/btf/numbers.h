// What CTF says of integers and floats, and BTF leaves to their names.
#pragma once

#include "model/parts.h"

namespace ctf::btf {

inline constexpr std::array names_of_long{"long", "long int", "unsigned long", "long unsigned int"};
/// Clang's name for the type of array indexes.
inline constexpr char array_index_name[] = "__ARRAY_SIZE_TYPE__";

/// One of C's three character types.
bool is_character(std::string_view name);

/// Completes the encoding in the record. Where no ELF file has told the data model, a long does.
void refine_number(std::byte* record, DictParts& parts);

} // namespace ctf::btf
