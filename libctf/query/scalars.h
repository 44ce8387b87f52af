// The sizes and alignments of scalars and bit-fields, on the machine that their dict describes.
#pragma once

#include "model/dict.h"
#include "query/alignment.h"
#include "support/settings.h"

namespace ctf {

inline const Machine& machine_for(Type type) { return type.owner->provenance().machine; }

/// For an integer whose record has a size of 16 or more.
uint64_t wide_integer_size(Type integer);

/// The size of a resolved type that is not an array.
[[gnu::always_inline]] inline Result<uint64_t> own_size(Type type) {
  switch (type.kind()) {
  case Kind::pointer:
    return uint64_t{type.owner->pointer_size()};
  case Kind::function:
    return uint64_t{0};
  case Kind::forward:
    return Error{ECTF_INCOMPLETE};
  case Kind::floating:
    // GCC rounds the 12 bytes of i386's long double up to 16, but records its 96 bits.
    if (const uint32_t bits = type.record().encoding().cte_bits; (bits == 96 || bits == 192) &&
                                                                 type.record().size() == bits / 6 &&
                                                                 !settings().gnu_compatible)
      return uint64_t{bits / 8};
    break;
  case Kind::enumeration:
    if (type.record().size() == 0 || settings().gnu_compatible)
      return uint64_t{4};
    break;
  case Kind::integer:
    if (type.record().size() >= 16 && type.record().size() <= INT64_MAX) [[unlikely]]
      return wide_integer_size(type);
    break;
  case Kind::unknown:
  case Kind::array:
  case Kind::structure:
  case Kind::union_:
  case Kind::typedef_:
  case Kind::volatile_:
  case Kind::const_:
  case Kind::restrict_:
  case Kind::slice:
    break;
  }
  if (type.record().size() > INT64_MAX)
    return Error{EOVERFLOW};
  return type.record().size();
}

/// These three give the code of an Alignment.
uint64_t unusual_scalar_alignment(Type scalar, uint64_t natural);

[[gnu::always_inline]] inline uint64_t scalar_alignment(Type scalar, uint64_t size) {
  const Machine& machine = machine_for(scalar);
  const Record record = scalar.record();
  const bool is_complex = record.kind() == Kind::floating &&
                          record.encoding().cte_format >= CTF_FP_CPLX &&
                          record.encoding().cte_format <= CTF_FP_LDCPLX;
  const uint64_t natural = lowest_bit(is_complex ? size / 2 : size);
  if (natural >= 16 || !machine.is_known) [[unlikely]]
    return unusual_scalar_alignment(scalar, natural);
  return std::min<uint64_t>(natural, machine.align_of_8_bytes);
}

[[gnu::always_inline]] inline uint64_t address_alignment(Type type) {
  const Machine& machine = machine_for(type);
  if (!machine.is_known) [[unlikely]]
    return unusual_scalar_alignment(type, type.owner->pointer_size());
  return std::min<uint64_t>(type.owner->pointer_size(), machine.align_of_8_bytes);
}

/// Whether a member of that integer type is a bit-field: by its width, or a name such as `int:8`.
bool stands_for_bit_field(Type integer);

struct BitFieldUnit {
  /// What the bit-field asks of its struct.
  Alignment alignment;
  /// Unless it is packed, it lies within one aligned object of this many bytes; 0 if it need not.
  uint64_t size;
};

/// `base` is the resolved type that the bit-field was declared with, or that stands for it.
Result<BitFieldUnit> unit_of_bit_field(Type base, uint64_t first_bit, uint64_t bits);

} // namespace ctf
