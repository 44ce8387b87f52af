#pragma once

#include "model/dict.h"

namespace ctf {

/// Orders types by the dict that owns them, then by ID.
int compare_types(const Dict& left_dict, TypeId left, const Dict& right_dict, TypeId right);

/// GNU's loose test of whether two types could be the same C type.
Result<bool> compatible(const Dict& left_dict, TypeId left, const Dict& right_dict, TypeId right);

} // namespace ctf
