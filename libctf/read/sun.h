// What the illumos and BSD dialects need beyond the decoding of their records.
#pragma once

#include "model/dict.h"

namespace ctf {

/// Converts the sections that `dict.sections` holds as they are in the file.
void decode_sun_sections(Dict& dict);

/// Once the records are indexed: settles what they mean, and adds a type for each signature.
void finish_sun_dict(Dict& dict);

} // namespace ctf
