#pragma once

#include "model/dict.h"
#include "query/tags.h"

namespace ctf {

/// What stands for a type that its file does not describe, where something must.
inline constexpr char undescribed_type[] = "struct __undescribed";

/// Appends a valid C declaration of `name`, which may be empty, with that type. With `tags` it has
/// those and the names of parameters, and `id` may be a function's or variable's annotation.
Status append_declaration(const Dict& dict, TypeId id, const char* name, Text& out,
                          const TagSpelling* tags = nullptr);

/// For people: with the short spellings of numbers, and without bodies. Damage throws a Failure.
std::string brief_declaration(const Dict& dict, TypeId id, const char* name = "");
/// The same for a type itself, which for a typedef says what that stands for.
std::string brief_definition(const Dict& dict, Type type);

/// An integer as C writes it.
void append_constant(int64_t value, bool is_signed, Text& out);

} // namespace ctf
