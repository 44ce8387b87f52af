#include "values/scalars.h"

#include "query/details.h"
#include "query/number_names.h"
#include "query/scalars.h"
#include "source/numbers.h"

#include <cfloat>
#include <limits>

namespace ctf::values {
namespace {

/// A big-endian machine numbers its bits from the most significant, and fills a field from there.
Integer read_bits(const Memory& memory, uint64_t first_bit, uint64_t bits) {
  Integer read{std::vector<uint32_t>(std::max<size_t>(bits / 32 + 1, 4)), false, bits};
  const bool is_big = memory.order == endian::big;
  const uint64_t step = first_bit % 8 == 0 && bits % 8 == 0 ? 8 : 1;
  for (uint64_t weight = 0; weight < bits; weight += step) {
    const uint64_t at = first_bit + (is_big ? bits - step - weight : weight);
    uint32_t part = memory.byte_at(at / 8);
    if (step == 1)
      part = part >> (is_big ? 7 - at % 8 : at % 8) & 1;
    read.limbs[weight / 32] |= part << weight % 32;
  }
  return read;
}

void cut_and_extend(Integer& number, uint64_t bits, bool is_signed) {
  const bool is_negative = is_signed && number.limbs[(bits - 1) / 32] >> (bits - 1) % 32 & 1;
  for (size_t at = bits / 32; at < number.limbs.size(); ++at) {
    const uint32_t above = at == bits / 32 ? UINT32_MAX << bits % 32 : UINT32_MAX;
    number.limbs[at] = is_negative ? number.limbs[at] | above : number.limbs[at] & ~above;
  }
  number.bits = bits;
  number.is_signed = is_signed;
}

enum class Format : uint8_t { unknown, half, brain, single, double_, x87, binary128, two_doubles };

Format long_double_format(Type number, endian order) {
  constexpr LongDouble hosts = LDBL_MANT_DIG == 64    ? LongDouble::x87
                               : LDBL_MANT_DIG == 113 ? LongDouble::binary128
                               : LDBL_MANT_DIG == 106 ? LongDouble::two_doubles
                                                      : LongDouble::unknown;
  const bool names_machine = number.owner->provenance().elf_model != 0;
  switch (names_machine             ? machine_for(number).long_double
          : order == endian::native ? hosts
                                    : LongDouble::unknown) {
  case LongDouble::x87:
    return order == endian::little ? Format::x87 : Format::unknown;
  case LongDouble::binary128:
    return Format::binary128;
  case LongDouble::two_doubles:
    return Format::two_doubles;
  case LongDouble::unknown:
    break;
  }
  return Format::unknown;
}

/// Of one part, which has that size.
Format format_of_real(Type number, uint64_t size, endian order) {
  const auto is_called = [&](const char* word) { return std::strstr(number.name(), word); };
  if (is_called("Decimal"))
    return Format::unknown;
  if (size == 2)
    return is_called("bf16") ? Format::brain : Format::half;
  if (size == 4 || size == 8)
    return size == 4 ? Format::single : Format::double_;
  Format format = long_double_format(number, order);
  if (is_called("loat128") || (is_called("_Float64x") && format == Format::two_doubles))
    format = Format::binary128;
  else if (is_called("ibm128"))
    format = Format::two_doubles;
  return size == 16 || (size == 12 && format == Format::x87) ? format : Format::unknown;
}

/// As ldexp, for which every link would have to load libm.
long double scaled(long double value, int exponent) {
  for (; exponent >= 32; exponent -= 32)
    value *= 0x1p32L;
  for (; exponent <= -32; exponent += 32)
    value *= 0x1p-32L;
  const auto rest = static_cast<long double>(uint64_t{1} << (exponent < 0 ? -exponent : exponent));
  return exponent < 0 ? value / rest : value * rest;
}

/// From the top: a sign, the exponent, x87's bit before the point, and the fraction.
long double decode(Integer bits, unsigned exponent_bits, unsigned fraction_bits,
                   bool has_unit_bit) {
  const unsigned below = fraction_bits + has_unit_bit;
  const uint64_t top = bits.half(below / 64) >> below % 64;
  const int highest = (1 << exponent_bits) - 1;
  const int exponent = static_cast<int>(top) & highest;
  cut_and_extend(bits, fraction_bits, false);
  const long double fraction = static_cast<long double>(bits.half(1)) * 0x1p64L + bits.half(0);
  const long double whole = scaled(fraction, -static_cast<int>(fraction_bits)) + (exponent != 0);
  const long double value = exponent != highest ? scaled(whole, std::max(exponent, 1) - highest / 2)
                            : fraction == 0     ? std::numeric_limits<long double>::infinity()
                                                : std::numeric_limits<long double>::quiet_NaN();
  return top >> exponent_bits & 1 ? -value : value;
}

long double read_part(const Memory& memory, uint64_t first_bit, Format format) {
  const auto bits = [&](uint64_t count) { return read_bits(memory, first_bit, count); };
  switch (format) {
  case Format::half:
    return decode(bits(16), 5, 10, false);
  case Format::brain:
    return decode(bits(16), 8, 7, false);
  case Format::single:
    return std::bit_cast<float>(bits(32).limbs[0]);
  case Format::double_:
    return std::bit_cast<double>(bits(64).half(0));
  case Format::x87:
    return decode(bits(80), 15, 63, true);
  case Format::binary128:
    return decode(bits(128), 15, 112, false);
  case Format::two_doubles:
  case Format::unknown:
    break;
  }
  const long double high = read_part(memory, first_bit, Format::double_);
  const long double low = read_part(memory, first_bit + 64, Format::double_);
  return low == 0 ? high : high + low; // The sum would lose the sign of a zero.
}

} // namespace

endian order_for(const Dict& dict, size_t flags) {
  const bool is_little = flags & CTF_EXT_VALUE_LITTLE;
  const bool is_big = flags & CTF_EXT_VALUE_BIG;
  if (is_little && is_big)
    fail(EINVAL);
  if (is_little || is_big)
    return is_big ? endian::big : endian::little;
  return dict.provenance().order.value_or(dict.stored_form().order);
}

bool Integer::fits_64_bits() const {
  const uint32_t fill = is_signed && limbs[1] >> 31 ? UINT32_MAX : 0;
  return std::all_of(limbs.begin() + 2, limbs.end(), [&](uint32_t limb) { return limb == fill; });
}

std::string Integer::magnitude(unsigned base) const {
  std::vector<uint32_t> rest = limbs;
  if (bool carry = true; is_negative())
    for (uint32_t& limb : rest) {
      limb = ~limb + carry;
      carry &= limb == 0;
    }
  std::string digits;
  do {
    uint64_t remainder = 0;
    for (size_t at = rest.size(); at-- > 0; remainder %= base) {
      remainder = remainder << 32 | rest[at];
      rest[at] = remainder / base;
    }
    digits += "0123456789abcdef"[remainder];
    while (!rest.empty() && rest.back() == 0)
      rest.pop_back();
  } while (!rest.empty());
  return {digits.rbegin(), digits.rend()};
}

std::optional<Integer> read_integer(const Memory& memory, const Place& place) {
  if (place.bits == 0 || place.bits > limits::integer_bits)
    return std::nullopt;
  const Type type = place.contents->element;
  Integer number = read_bits(memory, place.first_bit, place.bits);
  uint64_t bits = place.bits;
  if (const uint32_t own = type.kind() == Kind::integer ? type.record().encoding().cte_bits : 0;
      own != 0 && own < bits && is_bit_int(type))
    bits = own;
  cut_and_extend(number, bits,
                 type.kind() == Kind::enumeration
                     ? WholeEnumerators(type).is_signed()
                     : type.kind() == Kind::integer && source::is_signed_integer(type));
  return number;
}

std::optional<Real> read_real(const Memory& memory, const Place& place) {
  const Type type = place.contents->element;
  const bool is_complex = source::is_complex(type);
  const uint64_t part_bits = place.bits >> is_complex;
  const Format format = format_of_real(type, part_bits / 8, memory.order);
  if (format == Format::unknown || place.is_bit_field)
    return std::nullopt;
  using enum Real::Precision;
  return Real{read_part(memory, place.first_bit, format),
              is_complex ? read_part(memory, place.first_bit + part_bits, format) : 0,
              part_bits <= 32             ? single
              : format == Format::double_ ? double_
                                          : extended,
              is_complex};
}

ctf_ext_scalar_t read_scalar(const Memory& memory, const Place& place) {
  if (!place.contents)
    fail(ECTF_NONREPRESENTABLE);
  if (place.is_array() || place.has_members())
    fail(ECTF_NOTINTFP);
  const Kind kind = place.contents->element.kind();
  if (source::is_floating(place.contents->element)) {
    const std::optional<Real> real = read_real(memory, place);
    if (!real)
      fail(ECTF_NONREPRESENTABLE);
    return {real->is_complex ? CTF_EXT_SCALAR_COMPLEX : CTF_EXT_SCALAR_REAL, 0, 0, real->value,
            real->imaginary};
  }
  const std::optional<Integer> number = read_integer(memory, place);
  if (!number || number->bits > 128)
    fail(EOVERFLOW);
  return {kind == Kind::pointer ? CTF_EXT_SCALAR_POINTER
          : number->is_signed   ? CTF_EXT_SCALAR_SIGNED
                                : CTF_EXT_SCALAR_UNSIGNED,
          number->half(0), number->half(1), 0, 0};
}

} // namespace ctf::values
