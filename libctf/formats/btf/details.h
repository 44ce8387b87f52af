#pragma once

#include "formats/btf/references.h"

namespace ctf::btf {

/// The annotations, tags, parameter names and whole enumerators of a file that has been decoded.
std::shared_ptr<const DeferredDetails> deferred_details(const File& file, const Extents& extents,
                                                        References references, bool gives_signs);

} // namespace ctf::btf
