// Lays a draft out in any dialect and byte order.
#pragma once

#include "formats/ctf/header.h"
#include "write/string_table.h"

namespace ctf {

/// Sections are begun in file order, and those that are passed over are empty.
class SectionEncoder {
public:
  /// Starts with the labels.
  SectionEncoder(const Draft& draft, const Dialect& dialect, endian order);

  void begin(Section section);
  /// An ID, an info word or a size field.
  void put_field(uint32_t value) { format_.narrow ? put_half(value) : put_word(value); }
  void put_types_of(const std::vector<Binding>& bindings);
  void put_names_of(const std::vector<Binding>& bindings);
  void put_pairs(const std::vector<Binding>& bindings);

  /// With another value in the place of its size.
  void put_type(Type type, uint64_t size);
  /// All of the draft's, as they are.
  void put_types();

  Encoded finish(uint8_t flags);

private:
  void put_half(uint16_t value) { out_.put(value, header_.order); }
  void put_word(uint32_t value) { out_.put(value, header_.order); }
  void put_high_then_low(uint64_t value);
  template <class Name> void put_name(Name name);
  void put_member(const Member& member, bool is_long);
  void put_fields(const Fields& fields, const std::byte*& from);
  void put_header();

  const Draft& draft_;
  const Dialect& dialect_;
  const RecordFormat& format_;
  Header header_;
  unsigned next_section_ = 0;
  StringTableWriter strings_;
  Buffer out_;
};

/// The header stays plain, and the rest becomes one zlib stream.
Buffer compress_body(Bytes encoded, const Dialect& dialect, Deflater* deflate);

} // namespace ctf
