#pragma once

#include "model/parts.h"

namespace ctf {

/// Takes records that lie end to end in the model's form, once the parts have their IDs and
/// strings. This is the one pass that opening makes over them. It checks that each is whole, has a
/// kind up to `last_kind`, and has a readable name if it is root.
void take_records(Bytes section, Kind last_kind, DictParts& parts);

[[noreturn]] void fail_bad_kind(unsigned kind);

} // namespace ctf
