// Sizes and alignments.
#pragma once

#include "query/types.h"

#include <ctf-ext.h>

namespace ctf {

/// `type` is resolved. The size always fits an int64_t.
Result<uint64_t> size_of(const Dict& dict, Type type);
Result<uint64_t> alignment_of(const Dict& dict, Type type);

/// The bits that a member of the resolved type takes up.
Result<ctf_ext_extent_t> extent_of(const Dict& dict, Type type);

/// GNU's answer: a struct aligns like its first member, and a scalar like its size.
Result<uint64_t> gnu_alignment_of(const Dict& dict, Type type);

} // namespace ctf
