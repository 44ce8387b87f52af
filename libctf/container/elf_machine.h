#pragma once

#include "model/machine.h"

namespace ctf {

/// `number` is an EM_ value.
Machine machine_of(int number, bool is_64_bit);

} // namespace ctf
