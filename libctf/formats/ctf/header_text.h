#pragma once

#include "formats/ctf/header.h"

#include <string>

namespace ctf {

/// The items that ctf_dump gives for a header.
std::vector<std::string> header_items(const Dict& dict, Header header, const char* version_name);

} // namespace ctf
