// Each producer spells arithmetic types in its own way, and some mark a bit-field in the name of an
// integer: "int:3" or "int bitfield".
#pragma once

#include "model/dict.h"

namespace ctf {

/// The name without any such mark.
std::string_view unmarked_name(std::string_view name);

bool is_bit_int(Type type);

/// An integer that is narrower than its size, or is marked. The mark alone tells `int:32`,
/// and a bit-field of a _BitInt.
bool is_integer_bit_field(Type type);

/// Some producers give a plain _Bool one bit.
bool is_whole_boolean(Type type);

/// The usual short spelling of an integer's or float's C type, such as "unsigned long". Null if its
/// unmarked name is no C type.
const char* short_spelling(Type number);
const char* short_spelling(std::string_view name);

} // namespace ctf
