#include "values/literals.h"

#include "query/declaration.h"
#include "query/details.h"
#include "query/number_names.h"
#include "query/scalars.h"
#include "source/numbers.h"
#include "support/json_string.h"

#include <cmath>
#include <limits>

namespace ctf::values {
namespace {

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::optional<Character> next = first_character(text);
    if (!next)
      return false;
    text.remove_prefix(next->length);
  }
  return true;
}

bool is_boolean(Type type) {
  return type.kind() == Kind::integer && (type.record().encoding().cte_format & CTF_INT_BOOL);
}

/// With the fewest digits that read back as the same value, and with a point or an exponent.
/// std::to_chars does this, but every link would then have to load libm.
template <class Float>
void append_shortest(Float value, Float read(const char*, char**), Text& out) {
  using Limits = std::numeric_limits<Float>;
  std::array<char, 64> buffer{};
  for (int digits = Limits::digits10; digits <= Limits::max_digits10; ++digits) {
    snprintf(buffer.data(), buffer.size(), "%.*Lg", digits, static_cast<long double>(value));
    if (read(buffer.data(), nullptr) == value)
      break;
  }
  // The locale decides what the point is.
  const std::string_view text = buffer.data();
  const size_t point = std::min(text.find_first_not_of("-+e0123456789"), text.size());
  out << text.substr(0, point);
  if (point < text.size())
    out << '.' << text.substr(text.find_first_of("0123456789", point));
  else if (text.find('e') == text.npos)
    out << ".0";
}

} // namespace

// A format may have lost an enum's sign, so only the bits of its size count.
const char* Literals::enumerator_for(Type type, const Integer& number) {
  const uint64_t size = or_fail(own_size(type));
  const auto name_for = [&](Enumerators& known, uint64_t value) -> const char*& {
    const uint64_t key = (size < 8 ? value & ((uint64_t{1} << size * 8) - 1) : value) + 1;
    return key == 0 ? known.all_ones : known.names[key];
  };
  uint32_t& ordinal = enum_ordinals_[type.id()];
  if (ordinal == 0) {
    Enumerators& known = enums_.emplace_back();
    ordinal = enums_.size();
    const WholeEnumerators all(type);
    for (uint32_t at = all.size(); at-- > 0;)
      if (*all[at].name)
        name_for(known, all[at].value) = all[at].name;
  }
  return name_for(enums_[ordinal - 1], number.half(0));
}

void Literals::put_integer(const Integer& number, Type type) {
  const bool is_hex = is_hex_ && !is_json_;
  if (!is_json_ && !number.fits_64_bits() && !is_bit_int(type)) {
    out_ << (number.is_signed ? "(__int128)(" : "(") << "(unsigned __int128)" << Hex{number.half(1)}
         << " << 64 | " << Hex{number.half(0)} << ')';
  } else if (!is_json_ && number.fits_64_bits() &&
             (!is_hex || number.half(0) == uint64_t{1} << 63)) {
    append_constant(static_cast<int64_t>(number.half(0)), number.is_signed, out_);
  } else {
    out_ << (number.is_negative() ? "-" : "") << (is_hex ? "0x" : "")
         << number.magnitude(is_hex ? 16 : 10);
    if (!is_json_ && !number.fits_64_bits())
      out_ << (number.is_signed ? "wb" : "uwb");
    else if (!is_json_ && number.is_negative() && number.half(0) < uint64_t{0} - INT32_MAX)
      out_ << "LL"; // Or the digits could be those of an unsigned int.
  }
}

void Literals::put_real(long double value, Real::Precision precision) {
  using enum Real::Precision;
  if (std::isnan(value)) {
    out_ << (is_json_ ? "\"nan\"" : "__builtin_nan(\"\")");
    return;
  }
  if (const char* sign = value < 0 ? "-" : ""; std::isinf(value)) {
    out_ << (is_json_ ? "\"" : "") << sign << (is_json_ ? "inf\"" : "__builtin_inf()");
    return;
  }
  if (precision == single)
    append_shortest(static_cast<float>(value), std::strtof, out_);
  else if (precision == double_)
    append_shortest(static_cast<double>(value), std::strtod, out_);
  else
    append_shortest(value, std::strtold, out_);
  if (!is_json_ && precision != double_)
    out_ << (precision == single ? 'f' : 'L');
}

bool Literals::put_scalar(const Place& place) {
  const Type type = place.contents->element;
  if (source::is_floating(type)) {
    const std::optional<Real> real = read_real(memory_, place);
    if (!real)
      return false;
    if (!real->is_complex)
      return put_real(real->value, real->precision), true;
    // In C, both parts must be of one type, which a builtin for an infinity may not be.
    const char* cast = is_json_ || (std::isfinite(real->value) && std::isfinite(real->imaginary))
                           ? ""
                           : "(long double)";
    out_ << (is_json_ ? "[" : "__builtin_complex(") << cast;
    put_real(real->value, real->precision);
    out_ << ", " << cast;
    put_real(real->imaginary, real->precision);
    out_ << (is_json_ ? ']' : ')');
    return true;
  }
  const std::optional<Integer> number = read_integer(memory_, place);
  if (!number || (number->bits > 128 && !is_bit_int(type)))
    return false;
  const char* name = type.kind() == Kind::enumeration ? enumerator_for(type, *number) : nullptr;
  if (name && is_json_)
    out_ << json_string(name);
  else if (name)
    out_ << identifiers_.of(name);
  else if (is_json_ && is_boolean(type) && number->fits_64_bits() && number->half(0) <= 1)
    out_ << (number->half(0) != 0 ? "true" : "false");
  else if (!is_json_ && type.kind() == Kind::pointer)
    out_ << "(void *)" << Hex{number->half(0)};
  else
    put_integer(*number, type);
  return true;
}

bool Literals::put_string(std::string_view text) {
  if (is_json_ && !is_utf8(text))
    return false;
  if (is_json_)
    out_ << json_string(text);
  else
    append_string_literal(text, out_);
  return true;
}

void Literals::put_undecoded(const Place& place, uint64_t most_bytes) {
  if (is_json_) {
    out_ << "null";
    return;
  }
  out_ << "{0 /* not decoded" << (place.bits != 0 ? ":" : "");
  const uint64_t first = place.first_bit / 8;
  const uint64_t count = (place.end() + 7) / 8 - first;
  for (uint64_t at = 0; at < std::min(count, most_bytes); ++at)
    out_ << ' ' << HexDigits{memory_.byte_at(first + at), 2};
  out_ << (count > most_bytes ? " ... */}" : " */}");
}

void Literals::put_member_name(const char* name) {
  if (is_json_)
    out_ << json_string(name);
  else
    out_ << '.' << identifiers_.of(name);
  out_ << (is_json_ ? ": " : " = ");
}

} // namespace ctf::values
