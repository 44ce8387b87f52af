// Converts sections of any dialect and byte order to the model's form, so that no query has to
// know about either.
#pragma once

#include "format/record_format.h"
#include "support/reader.h"

namespace ctf {

/// An ID, an info word or a size field.
inline uint32_t read_field(Reader& reader, const RecordFormat& format) {
  return format.narrow ? reader.u16() : reader.u32();
}

Buffer decode_types(Bytes section, const RecordFormat& format, endian order);

/// For the sections that are arrays of 32-bit words.
Buffer decode_words(Bytes section, endian order);

[[noreturn]] void fail_bad_kind(unsigned kind);

} // namespace ctf
