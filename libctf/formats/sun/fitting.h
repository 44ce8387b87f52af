// Which types are written, and as what records.
#pragma once

#include "convert/fitted_types.h"
#include "formats/ctf/dialect.h"

namespace ctf::sun {

/// All three must outlive the result.
Fitting fitting_for(const Dict& dict, const WriteRequest& request, const Dialect& dialect);

/// Changes only what the format cannot hold: a slice becomes an integer, and a function nameless.
void put_record(Type type, Rewriter& out);

} // namespace ctf::sun
