#include "source/numbers.h"

#include "query/number_names.h"
#include "query/scalars.h"

namespace ctf::source {
namespace {

struct Extended {
  char name[12];
  char macro[24];
  uint8_t size; ///< 0 if it depends on the machine.
};

constexpr Extended extended_floats[] = {
    {"_Float16", "__FLT16_MANT_DIG__", 2},      {"_Float32", "__FLT32_MANT_DIG__", 4},
    {"_Float64", "__FLT64_MANT_DIG__", 8},      {"_Float128", "__FLT128_MANT_DIG__", 16},
    {"_Float32x", "__FLT32X_MANT_DIG__", 8},    {"_Float64x", "__FLT64X_MANT_DIG__", 0},
    {"_Decimal32", "__DEC32_MANT_DIG__", 4},    {"_Decimal64", "__DEC64_MANT_DIG__", 8},
    {"_Decimal128", "__DEC128_MANT_DIG__", 16}, {"__bf16", "__BFLT16_MANT_DIG__", 2},
    {"__float128", "__SIZEOF_FLOAT128__", 16},  {"__float80", "__SIZEOF_FLOAT80__", 0}};

constexpr std::string_view complex_word = "complex ";

bool spells_float(std::string_view words) {
  return words.ends_with("float") || words.ends_with("double");
}

bool is_size_of_long_double(uint64_t size) { return size == 8 || size == 12 || size == 16; }

/// For a short spelling. `recorded` settles what differs between machines.
uint64_t size_of_spelling(std::string_view words, Type number, uint64_t recorded) {
  if (words.starts_with(complex_word))
    return 2 * size_of_spelling(words.substr(complex_word.size()), number, recorded / 2);
  if (words == "long double")
    return is_size_of_long_double(recorded) ? recorded : 16;
  if (words.ends_with("char") || words == "_Bool")
    return 1;
  if (words.ends_with("long long") || words == "double")
    return 8;
  if (words.ends_with("long"))
    return number.owner->pointer_size();
  return words.ends_with("short") ? 2 : words.ends_with("__int128") ? 16 : 4;
}

std::optional<Number> as_standard(Type number, uint64_t size) {
  const char* usual = short_spelling(number);
  if (!usual)
    return std::nullopt;
  const std::string_view words = usual;
  const uint64_t own = size_of_spelling(words, number, size);
  const bool is_narrow = is_integer_bit_field(number) && !is_whole_boolean(number);
  if (spells_float(words) != is_floating(number) || (own != size && !is_narrow))
    return std::nullopt;
  // Systems differ in it, and the header may be compiled for another.
  if (words == "long double" && own != (number.owner->pointer_size() == 8 ? 16U : 12U))
    return Number{Number::Sort::extended, usual, own,
                  "__SIZEOF_LONG_DOUBLE__ == " + std::to_string(own)};
  // The file's words may be those of <complex.h> or of C23.
  if (words.starts_with(complex_word))
    return Number{Number::Sort::standard, "_C" + std::string(words.substr(1)), own};
  return Number{Number::Sort::standard,
                std::string(words == "_Bool" ? words : unmarked_name(number.name())), own};
}

std::optional<Number> as_extended_float(Type number, uint64_t size) {
  std::string_view name = number.name();
  const bool has_two_parts = name.starts_with("complex _Float");
  name.remove_prefix(has_two_parts ? complex_word.size() : 0);
  const uint64_t part = size >> has_two_parts;
  for (const Extended& known : extended_floats)
    if (name == known.name && (known.size != 0 ? part == known.size : part == 12 || part == 16))
      return Number{Number::Sort::extended, (has_two_parts ? "_Complex " : "") + std::string(name),
                    size, std::string("defined ") + known.macro};
  return std::nullopt;
}

std::optional<Number> as_bit_int(Type number, uint64_t size) {
  const uint32_t bits = number.record().encoding().cte_bits;
  const std::string text = std::string(is_signed_integer(number) ? "" : "unsigned ") + "_BitInt(" +
                           std::to_string(bits) + ')';
  if (!is_bit_int(number) || bits < 1U + is_signed_integer(number) ||
      (bits <= 64 ? size != size_for_bits(bits) : size * 8 - bits >= 128))
    return std::nullopt;
  return Number{Number::Sort::extended, text, size,
                "__BITINT_MAXWIDTH__ >= " + std::to_string(bits)};
}

const char* float_of_size(uint64_t size, bool has_two_parts) {
  if (!has_two_parts)
    return size == 4 ? "float" : size == 8 ? "double" : nullptr;
  return size == 8 ? "_Complex float" : size == 16 ? "_Complex double" : nullptr;
}

} // namespace

const char* integer_of_size(uint64_t size, bool is_signed) {
  static constexpr char names[][2][20] = {{"unsigned char", "signed char"},
                                          {"unsigned short", "short"},
                                          {"unsigned int", "int"},
                                          {"unsigned long long", "long long"},
                                          {"unsigned __int128", "__int128"}};
  return std::has_single_bit(size) && size <= 16 ? names[std::countr_zero(size)][is_signed]
                                                 : nullptr;
}

bool is_signed_integer(Type integer) {
  return integer.record().encoding().cte_format & CTF_INT_SIGNED;
}

bool is_floating(Type type) {
  if (type.kind() != Kind::integer)
    return type.kind() == Kind::floating;
  const std::string_view name = type.name();
  return (spells_float(name) && short_spelling(type)) || name.find("_Float") != name.npos ||
         name.starts_with("_Decimal") || name.starts_with("__float") || name == "__bf16";
}

bool is_complex(Type number) {
  const uint32_t format = number.record().encoding().cte_format;
  return is_floating(number) &&
         ((number.kind() == Kind::floating && format >= CTF_FP_CPLX && format <= CTF_FP_LDCPLX) ||
          std::strstr(number.name(), "omplex"));
}

Number spell_number(Type number) {
  const uint64_t size = or_fail(own_size(number));
  if (std::optional<Number> standard = as_standard(number, size))
    return std::move(*standard);
  const bool is_integer = !is_floating(number);
  if (std::optional<Number> extended =
          is_integer ? as_bit_int(number, size) : as_extended_float(number, size))
    return std::move(*extended);
  const char* text = is_integer ? integer_of_size(size, is_signed_integer(number))
                                : float_of_size(size, is_complex(number));
  if (!text || (is_integer && size > 2 * uint64_t{number.owner->pointer_size()}))
    return {.size = size};
  return {Number::Sort::standard, text, size};
}

} // namespace ctf::source
