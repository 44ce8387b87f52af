// Converts from the model's form to that of any dialect and byte order.
#pragma once

#include "format/dialect.h"
#include "model/record.h"

namespace ctf {

void encode_header(const Header& header, const HeaderFormat& format, std::byte* to);

/// Takes a native GNU v3 dict up to its strings, and gives the same in the dialect and in the
/// header's byte order, with room for the header, which it updates. All must fit the dialect.
/// With `like_openbsd`, Sun version 2 gives the sizes of numbers in bits.
Buffer transcode(Bytes native, Header& header, const Dialect& dialect, bool like_openbsd);

} // namespace ctf
