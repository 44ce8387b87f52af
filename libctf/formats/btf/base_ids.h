#pragma once

#include "model/dict.h"

namespace ctf::btf {

/// The base's ID for each type and function of `dict` that it has too, and 0 for the rest.
/// Variables stay apart. A base that `is_from_file` may have had its arrays flattened.
std::vector<uint32_t> ids_in_base(const Dict& dict, Dict& base, bool is_from_file);

} // namespace ctf::btf
