// Base types. They get GCC's names whoever compiled them, so that equal ones are one.
#include "unit/converter.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

struct Spelling {
  char other[24];
  char gcc[24];
};

constexpr Spelling spellings[] = {{"short", "short int"},
                                  {"unsigned short", "short unsigned int"},
                                  {"long", "long int"},
                                  {"unsigned long", "long unsigned int"},
                                  {"long long", "long long int"},
                                  {"unsigned long long", "long long unsigned int"},
                                  {"unsigned __int128", "__int128 unsigned"},
                                  {"bool", "_Bool"},
                                  {"__float128", "_Float128"}};

const char* name_as_gcc_has_it(const char* name, uint64_t encoding, uint64_t size) {
  // Clang has one name for all of them.
  if (encoding == DW_ATE_complex_float && std::strcmp(name, "complex") == 0)
    return size == 4    ? "complex _Float16"
           : size == 8  ? "complex float"
           : size == 16 ? "complex double"
                        : "complex long double";
  for (const Spelling& spelling : spellings)
    if (*name == *spelling.other && std::strcmp(name, spelling.other) == 0)
      return spelling.gcc;
  return name;
}

std::optional<uint32_t> integer_format(uint64_t encoding) {
  switch (encoding) {
  case DW_ATE_boolean:
    return CTF_INT_BOOL;
  case DW_ATE_signed:
    return CTF_INT_SIGNED;
  case DW_ATE_signed_char:
    return CTF_INT_SIGNED | CTF_INT_CHAR;
  case DW_ATE_unsigned_char:
    return CTF_INT_CHAR;
  case DW_ATE_unsigned:
  case DW_ATE_UTF:
    return 0;
  default:
    return std::nullopt;
  }
}

uint32_t float_format(const char* name, uint64_t size, bool is_complex) {
  const uint64_t part = is_complex ? size / 2 : size;
  if (part > 8 || std::strcmp(name, is_complex ? "complex long double" : "long double") == 0)
    return is_complex ? CTF_FP_LDCPLX : CTF_FP_LDOUBLE;
  if (part == 8)
    return is_complex ? CTF_FP_DCPLX : CTF_FP_DOUBLE;
  return is_complex ? CTF_FP_CPLX : CTF_FP_SINGLE;
}

} // namespace

void Converter::put_number(const Die& die) {
  const uint64_t encoding = die.constant(Attribute::encoding).value_or(0);
  const std::optional<uint64_t> stated_bits = die.constant(Attribute::bit_size);
  if (!stated_bits && !die.constant(Attribute::byte_size))
    die.reject("a base type has no size");
  const uint64_t size =
      die.constant(Attribute::byte_size).value_or((stated_bits.value_or(0) + 7) / 8);
  const uint64_t bits = stated_bits.value_or(std::min<uint64_t>(size, UINT32_MAX) * 8);
  const char* name = name_as_gcc_has_it(die.text(Attribute::name), encoding, size);
  if (die.constant(Attribute::endianity) ==
      (die.unit().order == endian::big ? DW_END_little : DW_END_big) + 0U)
    out_.losses.note(Loss::byte_order, name);
  const std::optional<uint32_t> format = integer_format(encoding);
  const bool is_float = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
  if ((!format && !is_float) || bits > UINT16_MAX || size > UINT16_MAX) {
    constexpr uint64_t complex_integer = DW_ATE_lo_user;
    out_.losses.note(Loss::odd_numbers, name);
    return put_opaque(die, size, encoding == complex_integer && size % 2 == 0 ? 2 : 1);
  }
  const uint32_t data =
      is_float ? CTF_FP_DATA(float_format(name, size, encoding == DW_ATE_complex_float), 0, bits)
               : CTF_INT_DATA(*format, 0, bits);
  store(put({name_for(name), is_float ? Kind::floating : Kind::integer, true, 0, size}, 4), data);
}

/// An array of the widest integers that fit each part, which has the alignment that is likeliest.
void Converter::put_opaque(const Die& die, uint64_t size, uint64_t parts) {
  const uint64_t widest = pointer_size_ == 8 ? 16 : 8;
  const uint64_t unit = uint64_t{1} << std::countr_zero(size / parts | widest);
  if (size / unit > UINT32_MAX)
    die.reject("a type has an impossible size");
  const Array array{unsigned_integer(unit), index_type(), static_cast<uint32_t>(size / unit)};
  constexpr RecordHead head{{}, Kind::array, true, 0, 0};
  // GCC has one name for all that it cannot spell.
  if (const char* name = die.text(Attribute::name); *name && std::strcmp(name, "__unknown__") != 0)
    put({name_for(name), Kind::typedef_, true, 0,
         make(head, bytes_at(&array, sizeof array)).value});
  else
    store(put(head, sizeof array), array);
}

TypeId Converter::void_type() {
  constexpr uint32_t data = CTF_INT_DATA(CTF_INT_SIGNED, 0, 0);
  if (!void_)
    void_ = make({name_for("void"), Kind::integer, true, 0, 0}, bytes_at(&data, sizeof data));
  return void_;
}

TypeId Converter::unsigned_integer(uint64_t size) {
  const char* name = size == 1            ? "unsigned char"
                     : size == 2          ? "short unsigned int"
                     : size == 4          ? "unsigned int"
                     : size == 16         ? "__int128 unsigned"
                     : pointer_size_ == 8 ? "long unsigned int"
                                          : "long long unsigned int";
  const uint32_t data = CTF_INT_DATA(size == 1 ? CTF_INT_CHAR : 0, 0, 8 * size);
  // Hidden, since on some machines the name is that of another size.
  return make({name_for(name), Kind::integer, false, 0, size}, bytes_at(&data, sizeof data));
}

TypeId Converter::index_type() {
  if (!index_)
    index_ = unsigned_integer(pointer_size_);
  return index_;
}

} // namespace ctf::dwarf
