// A merge of a converter's units. It differs from that of dicts in that the functions and variables
// come as one list, which says exactly which symbol each one is.
#pragma once

#include "convert/units.h"

namespace ctf {

/// `parts` has what describes the file: its machine, symbols and stored form.
DictRef merge_units(const Units& units, DictParts parts);

} // namespace ctf
