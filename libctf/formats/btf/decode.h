#pragma once

#include "formats/btf/references.h"

namespace ctf::btf {

/// Fills in the records, facts, traits and file IDs, once the parts have their strings.
Habits decode(const File& file, References references, DictParts& parts);

} // namespace ctf::btf
