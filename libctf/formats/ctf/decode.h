// Converts sections of any dialect and byte order to the model's form.
#pragma once

#include "formats/ctf/dialect.h"
#include "model/facts.h"
#include "support/reader.h"

namespace ctf {

/// An ID, an info word or a size field.
inline uint32_t read_field(Reader& reader, const RecordFormat& format) {
  return format.narrow ? reader.u16() : reader.u32();
}

Buffer decode_types(Bytes section, const RecordFormat& format, endian order, Facts& facts);

/// For the sections that are arrays of 32-bit words.
Buffer decode_words(Bytes section, endian order);

} // namespace ctf
