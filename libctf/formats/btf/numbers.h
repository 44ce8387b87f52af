// What CTF says of integers and floats, and BTF leaves to their names.
#pragma once

#include "formats/btf/remark.h"
#include "model/parts.h"

namespace ctf::btf {

inline constexpr std::array names_of_long{"long", "long int", "unsigned long", "long unsigned int"};
/// Clang's name for the type of array indexes.
inline constexpr char array_index_name[] = "__ARRAY_SIZE_TYPE__";

/// One of C's three character types.
bool is_character(std::string_view name);

/// Completes the encodings in the numbers' records, which the parts own. Where no ELF file has told
/// the data model, a long or the file's remark does. What a copy would have to say goes in
/// `needed`.
void refine_numbers(std::span<const TypeIndex> numbers, const Remark& said, DictParts& parts,
                    Remark& needed);

} // namespace ctf::btf
