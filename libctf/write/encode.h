// Converts from the model's form to that of any dialect and byte order.
#pragma once

#include "format/dialect.h"
#include "model/record.h"

namespace ctf {

void encode_header(const Header& header, const HeaderFormat& format, std::byte* to);

/// The record must fit the format.
void encode_record(Record record, const RecordFormat& format, endian order, Buffer& out);

} // namespace ctf
