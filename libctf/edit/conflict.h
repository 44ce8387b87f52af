#pragma once

#include "model/dict.h"

namespace ctf {

/// Whether `existing` may stand for `source`, a type of the same name in another dict. If not,
/// the reason is queued. The test is GNU's, which compares no member's type or typedef's target.
bool may_stand_for(Type existing, Type source);

} // namespace ctf
