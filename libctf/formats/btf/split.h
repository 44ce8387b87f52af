// Split BTF, whose IDs and string offsets go on from those of a base that nothing names.
#pragma once

#include "formats/btf/references.h"

namespace ctf::btf {

/// See StoredForm::read_against.
void read_against(const Dict& child, const Dict* parent, DictParts& parts);

/// Against a wrong base, the file would read as garbage. This fails unless each name starts a
/// string and each reference leads to something that it can.
void check_against_base(const File& file, const Extents& extents, const References& references,
                        const Strings& strings);

} // namespace ctf::btf
