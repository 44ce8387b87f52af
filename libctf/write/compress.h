// Compressing a serialized dict: its header stays plain, and the rest becomes one zlib stream.
#pragma once

#include "format/gnu.h"

namespace ctf {

/// Leaves a dict of fewer than `threshold` bytes as it is. These are GNU's bytes.
Buffer compress_from(size_t threshold, Buffer dict, const Dialect& dialect = gnu::v3);

/// Whether the dict is large enough for compress_in_shards to pay.
bool is_worth_sharding(const Buffer& dict);

/// Shares the work between the cores, which gives other bytes than GNU's. They do not depend on
/// the number of cores.
Buffer compress_in_shards(const Buffer& dict);

} // namespace ctf
