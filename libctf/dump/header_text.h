#pragma once

#include "model/dict.h"

namespace ctf {

size_t header_item_count();

/// Appends one item of the header's dump. False if the dict has nothing to show for it.
bool append_header_item(const Dict& dict, size_t item, Text& out);

} // namespace ctf
