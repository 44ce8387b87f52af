// Two ways to make one zlib stream.
#pragma once

#include "support/bytes.h"

namespace ctf {

/// Appends the stream to `out`.
using Deflater = void(Bytes plain, Buffer& out);

/// These are GNU's bytes.
void deflate_whole(Bytes plain, Buffer& out);

/// Shares the work between the cores, which gives other bytes than GNU's. They do not depend on
/// the number of cores.
void deflate_in_shards(Bytes plain, Buffer& out);
bool is_worth_sharding(Bytes plain);

} // namespace ctf
